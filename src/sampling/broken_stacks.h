// Weighs the stacks that stop short of their thread's first function, and tells the user why.
//
// When a stack is read, its weight is not known: that depends on the event, on what else the sample
// counts, and on how long its thread then waits. So such a stack gets a mark, which is a location
// that gives no frame, and the marks are weighed with the finished rows.
#pragma once

#include "model/diagnostics.h"
#include "model/expand_frames.h"
#include "sampling/symbolizer/locations.h"

namespace flamekit::sampling {

enum class Breakage : uint8_t {
  cut,
  too_deep,  // for the kernel
  not_copied,
  endless,  // for the unwinder
  unsupported,
  lost,

  // Where a chain of frame pointers ended, which only the symbols can show to be too early.
  chain_end,
  chain_end_at_leaf,
};

class BrokenStacks {
 public:
  explicit BrokenStacks(Locations& locations);

  void count_sample(bool has_stack) {
    has_samples_ = true;
    has_stacks_ = has_stacks_ || has_stack;
  }

  // To be put anywhere in the stack. `last` is the location to blame, if there is one.
  FrameId mark(Breakage breakage, FrameId last = kNo<FrameId>) {
    const uint64_t place =
        uint64_t{index_of(last)} << kBreakageBits | static_cast<uint8_t>(breakage);
    return locations_.intern({marks_, place, veil_});
  }

  bool is_mark(FrameId location) const { return locations_[location].image == marks_; }

  // By mark.
  using Weights = HashMap<FrameId, Weight>;

  // Adds what a table's rows weigh in one of its columns. Their stacks are made of locations.
  void weigh(const StackTable& stacks, const SampleTable& table, size_t column,
             Weights& weights) const;

  void report(const Weights& weights, const FrameExpansions& frames, const Profile& profile,
              Architecture architecture, Diagnostics& diagnostics) const;

 private:
  static constexpr int kBreakageBits = 8;

  Locations& locations_;
  ImageId marks_;
  VeilId veil_;
  bool has_samples_ = false;
  bool has_stacks_ = false;
};

}  // namespace flamekit::sampling
