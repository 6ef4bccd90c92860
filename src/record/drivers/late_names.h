// Names the user frames that bpftrace leaves as addresses. It looks at a process only when it
// prints a sample, so it has no names for the last ones of a process that has ended.
#pragma once

#include <sys/types.h>

#include <chrono>

#include "record/process_maps.h"
#include "sampling/memory_maps.h"

namespace flamekit {

class LateNames {
 public:
  explicit LateNames(pid_t pid);

  // To be called many times a second while the process runs, and before each batch of lines.
  void begin_round();

  // Each takes any line of bpftrace's. The first notes in it where a frame without a name lies,
  // while the mappings are as they were. The second turns that into a symbol and a module at the
  // end, as a JIT may write its names only as it exits.
  std::string located(std::string_view line);
  std::string named(std::string_view located_line);

 private:
  void read_mappings();
  const std::string& name_of(FrameId location);

  pid_t pid_;
  sampling::Machine machine_ = sampling::Machine::this_one();
  SymbolOptions options_;
  sampling::Locations locations_;
  sampling::MemoryMaps maps_;
  sampling::AddressSpace memory_;
  ListedCode code_;
  std::chrono::steady_clock::time_point next_reading_;
  bool is_fresh_ = false;  // read in this round
  HashMap<FrameId, std::string> names_;
};

}  // namespace flamekit
