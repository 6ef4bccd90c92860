#include "linux/still_memory.h"

namespace flamekit::test {

std::string_view StillMemory::rest_of_page(uint64_t address) {
  const auto [page, is_new] = pages_.try_emplace(address / kPageBytes);
  if (is_new) page.value() = live_.page_from(address / kPageBytes * kPageBytes);
  const std::string_view bytes = page->second;
  return bytes.empty() ? bytes : bytes.substr(address % kPageBytes);
}

}  // namespace flamekit::test
