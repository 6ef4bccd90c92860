#include "record/process_memory.h"

namespace flamekit {

bool ProcessMemory::copy(uint64_t address, std::span<char> bytes) {
  spend(bytes.size() / kBytesPerRead);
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

bool ProcessMemory::within_budget(const std::function<void()>& reading) {
  reads_left_ = kReadsInBudget;
  bool is_done = true;
  try {
    reading();
  } catch (const BudgetSpent&) {
    is_done = false;
  }
  reads_left_ = UINT64_MAX;
  return is_done;
}

}  // namespace flamekit
