// The memory of a process that we may trace.
#pragma once

#include <sys/types.h>

#include <vector>

#include "record/process_memory.h"

namespace flamekit {

class LiveMemory final : public ProcessMemory {
 public:
  LiveMemory();

  // Forgets all that was read, and turns to this thread's process. The pages that its last sample
  // used are mostly needed again, and one system call fetches them all.
  void turn_to(pid_t thread, std::span<const uint64_t> likely_pages);

  // Those that were asked for since then.
  void list_used_pages(std::vector<uint64_t>& pages) const;

 private:
  struct Slot {
    uint64_t page = 0;
    bool is_readable = false;
    bool was_used = false;
  };

  std::string_view rest_of_page(uint64_t address) override;
  size_t fetch(std::span<const uint64_t> pages);
  char* bytes_of(size_t slot) { return bytes_.data() + slot * kPageBytes; }

  pid_t thread_ = 0;
  std::vector<Slot> slots_;
  std::vector<char> bytes_;
  size_t last_slot_ = 0;
};

}  // namespace flamekit
