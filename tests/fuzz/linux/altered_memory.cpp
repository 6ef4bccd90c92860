#include "linux/altered_memory.h"

namespace flamekit::test {

void AlteredMemory::overwrite(uint64_t address, std::string_view bytes) {
  for (const char byte : bytes) {
    const auto [page, is_new] = pages_.try_emplace(address / kPageBytes);
    if (is_new) page.value() = real_.page_from(address / kPageBytes * kPageBytes);
    if (!page->second.empty()) page.value()[address % kPageBytes] = byte;
    ++address;
  }
}

std::string_view AlteredMemory::rest_of_page(uint64_t address) {
  if (log_ != nullptr) log_->push_back(address);
  if (address == last_address_) spend(kReadsInBudget);
  const auto page = pages_.find(address / kPageBytes);
  if (page == pages_.end()) return real_.page_from(address);
  const std::string_view bytes = page->second;
  return bytes.empty() ? bytes : bytes.substr(address % kPageBytes);
}

}  // namespace flamekit::test
