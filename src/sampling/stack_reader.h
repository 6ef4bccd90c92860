// Finds a sample's stack in whichever form it has: a chain of frame pointers, the CPU's record of
// open calls, or registers and a copy of the stack.
#pragma once

#include "sampling/broken_stacks.h"
#include "sampling/memory_maps.h"
#include "symbols/unwinder.h"

namespace flamekit::perf_data {

struct LocatedStack {
  std::vector<FrameId> locations;  // leaf first

  // The user frames will come in a record of their own, which has this number.
  std::optional<uint64_t> deferred;
};

class StackReader {
 public:
  StackReader(const Machine& machine, MemoryMaps& maps, Locations& locations, BrokenStacks& broken)
      : machine_(machine), maps_(maps), locations_(locations), broken_(broken) {}

  // The result is valid until the next call.
  const LocatedStack& read(const Event& event, CpuMode mode, const SampleRecord& sample,
                           const AddressSpace& memory);

  // Appends user frames that were found by frame pointers.
  void append_chain(std::span<const uint64_t> chain, const AddressSpace& memory,
                    std::vector<FrameId>& locations);

 private:
  void split_chain(std::span<const uint64_t> chain, CpuMode mode);
  bool unwind(const Event& event, const SampleRecord& sample, const AddressSpace& memory);
  void judge_chain(const Event& event, size_t user_frames);

  const Machine& machine_;
  MemoryMaps& maps_;
  Locations& locations_;
  BrokenStacks& broken_;
  std::optional<Unwinder> unwinder_;

  LocatedStack stack_;
  size_t kernel_frames_ = 0;
  std::vector<uint64_t> user_chain_;
  std::vector<uint64_t> unwound_;
};

}  // namespace flamekit::perf_data
