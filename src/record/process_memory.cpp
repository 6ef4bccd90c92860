#include "record/process_memory.h"

namespace flamekit {

bool ProcessMemory::copy(uint64_t address, std::span<char> bytes) {
  while (!bytes.empty()) {
    const size_t count = page_from(address).copy(bytes.data(), bytes.size());
    if (count == 0) return false;
    address += count;
    bytes = bytes.subspan(count);
  }
  return true;
}

std::optional<std::string> ProcessMemory::bytes(uint64_t address, size_t size) {
  std::string result(size, '\0');
  if (!copy(address, result)) return std::nullopt;
  return result;
}

}  // namespace flamekit
