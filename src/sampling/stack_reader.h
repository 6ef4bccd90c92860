// From a thread's stack, in whichever form its sampler has it, to locations.
#pragma once

#include "sampling/broken_stacks.h"
#include "sampling/memory_maps.h"
#include "sampling/symbolizer/named_code.h"
#include "sampling/thread_stack.h"
#include "sampling/walked_frame.h"

namespace flamekit::sampling {

class StackReader {
 public:
  StackReader(const Machine& machine, MemoryMaps& maps, Locations& locations, NamedCode& named_code,
              BrokenStacks& broken)
      : machine_(machine),
        maps_(maps),
        locations_(locations),
        named_code_(named_code),
        broken_(broken) {}

  // Leaf first. The result is valid until the next call.
  std::span<const FrameId> read(const ThreadStack& stack, const AddressSpace& memory);

  // Whether the last one was deeper than what the kernel gave of it.
  bool was_cut() const { return was_cut_; }

  // The same in two steps, for a thread whose memory is at hand. Only the second counts the stack.
  void walk(const ThreadState& state, const AddressSpace& memory, WalkedStack& stack);
  std::span<const FrameId> read(const WalkedStack& stack);

  // Appends user frames that were found by frame pointers.
  void append_chain(std::span<const uint64_t> chain, const AddressSpace& memory,
                    std::vector<FrameId>& locations);

 private:
  void append_addresses(std::span<const uint64_t> addresses, const AddressSpace& memory);
  void unwind(const ThreadStack& stack, const AddressSpace& memory);
  UnwindEnd run_unwinder(const ThreadState& state, const AddressSpace& memory,
                         std::vector<FramePointers>* pointers = nullptr);
  void judge_chain(const ThreadStack& stack);
  void count_unfinished(UnwindEnd end, FrameId last);
  void mark(Breakage breakage, FrameId last = kNo<FrameId>) {
    located_.push_back(broken_.mark(breakage, last));
  }
  void mark_missing_root();

  const Machine& machine_;
  MemoryMaps& maps_;
  Locations& locations_;
  NamedCode& named_code_;
  BrokenStacks& broken_;
  std::optional<Unwinder> unwinder_;

  std::vector<FrameId> located_;
  std::vector<uint64_t> unwound_;
  std::vector<FramePointers> pointers_;
  bool was_cut_ = false;
};

}  // namespace flamekit::sampling
