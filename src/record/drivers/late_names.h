// Names the frames that bpftrace could not. It looks at a process only when it prints a sample, and
// only once: it misses the libraries that are loaded later, and everything once the process is
// gone.
#pragma once

#include <sys/types.h>

#include <chrono>

#include "sampling/memory_maps.h"

namespace flamekit {

class LateNames {
 public:
  // Without a process, it names nothing.
  explicit LateNames(std::optional<pid_t> pid);

  // To be called many times a second while the process runs, and before each batch of lines.
  void begin_round();

  // A line of `ustack(perf)`, with its symbol and module if it lacks them and they can be found.
  std::string completed(std::string_view line);

 private:
  void read_mappings();

  std::optional<pid_t> pid_;
  sampling::Machine machine_ = sampling::Machine::this_one();
  SymbolOptions options_;
  sampling::Locations locations_;
  sampling::MemoryMaps maps_;
  sampling::AddressSpace memory_;
  std::string listing_;
  std::chrono::steady_clock::time_point next_reading_;
  bool is_fresh_ = false;  // read in this round
};

}  // namespace flamekit
