// The stack in one of perf's samples, as the engine takes it.
#pragma once

#include "sampling/perf/records.h"
#include "sampling/thread_stack.h"

namespace flamekit::sampling {

// The vectors are kept from one sample to the next.
class SampleStack {
 public:
  // The result points into this object and into `sample`.
  ThreadStack read(Architecture architecture, const Event& event, CpuMode mode,
                   const SampleRecord& sample);

  // Set if the last sample's user frames will come in a record of their own, with this number.
  std::optional<uint64_t> deferred() const { return deferred_; }

 private:
  void split_chain(std::span<const uint64_t> chain, CpuMode mode);
  void read_state(Architecture architecture, const Event& event, const SampleRecord& sample);

  std::vector<SystemFrame> system_frames_;
  std::vector<uint64_t> user_chain_;
  std::optional<uint64_t> deferred_;
  ThreadState state_;
};

// Whether a word of a chain is no address, but says whose frames follow.
bool is_chain_marker(uint64_t word);

}  // namespace flamekit::sampling
