// The memory of a process that is held still for good, so each page is fetched only once.
#pragma once

#include "base/hash.h"
#include "record/linux/ptrace/live_memory.h"

namespace flamekit::test {

class StillMemory final : public ProcessMemory {
 public:
  explicit StillMemory(pid_t pid) { live_.turn_to(pid, {}); }

 private:
  std::string_view rest_of_page(uint64_t address) override;

  LiveMemory live_;
  HashMap<uint64_t, std::string> pages_;  // by their numbers; empty if they cannot be read
};

}  // namespace flamekit::test
