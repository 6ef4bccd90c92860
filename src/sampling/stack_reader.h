// From a thread's stack, in whichever form its sampler has it, to locations.
#pragma once

#include "sampling/broken_stacks.h"
#include "sampling/memory_maps.h"
#include "sampling/thread_stack.h"

namespace flamekit::sampling {

class StackReader {
 public:
  StackReader(const Machine& machine, MemoryMaps& maps, Locations& locations, BrokenStacks& broken)
      : machine_(machine), maps_(maps), locations_(locations), broken_(broken) {}

  // Leaf first. The result is valid until the next call.
  std::span<const FrameId> read(const ThreadStack& stack, const AddressSpace& memory);

  // Appends user frames that were found by frame pointers.
  void append_chain(std::span<const uint64_t> chain, const AddressSpace& memory,
                    std::vector<FrameId>& locations);

 private:
  void append_addresses(std::span<const uint64_t> addresses, const AddressSpace& memory);
  void unwind(const ThreadStack& stack, const AddressSpace& memory);
  void judge_chain(const ThreadStack& stack);

  const Machine& machine_;
  MemoryMaps& maps_;
  Locations& locations_;
  BrokenStacks& broken_;
  std::optional<Unwinder> unwinder_;

  std::vector<FrameId> located_;
  std::vector<uint64_t> unwound_;
};

}  // namespace flamekit::sampling
