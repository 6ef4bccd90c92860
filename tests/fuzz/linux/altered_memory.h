// A process's memory with some bytes changed. The process itself is never written to.
#pragma once

#include <vector>

#include "base/hash.h"
#include "record/process_memory.h"

namespace flamekit::test {

class AlteredMemory final : public ProcessMemory {
 public:
  explicit AlteredMemory(ProcessMemory& real) : real_(real) {}

  // Bytes that cannot be read stay so.
  void overwrite(uint64_t address, std::string_view bytes);
  void unmap_page_of(uint64_t address) { pages_[address / kPageBytes].clear(); }

  // A read there spends the whole budget.
  void run_out_at(std::optional<uint64_t> address) { last_address_ = address; }

  // From now on, the address of each read is appended.
  void log_to(std::vector<uint64_t>& addresses) { log_ = &addresses; }

 private:
  std::string_view rest_of_page(uint64_t address) override;

  ProcessMemory& real_;
  HashMap<uint64_t, std::string> pages_;  // by their numbers
  std::optional<uint64_t> last_address_;
  std::vector<uint64_t>* log_ = nullptr;
};

}  // namespace flamekit::test
