// Counts the stacks that stop short of their thread's first function, and tells the user why.
#pragma once

#include "model/diagnostics.h"
#include "model/expand_frames.h"
#include "sampling/symbolizer/locations.h"

namespace flamekit::sampling {

class BrokenStacks {
 public:
  void count_sample(bool has_stack) {
    ++samples_;
    if (has_stack) ++samples_with_stacks_;
  }

  void add_cut() { ++cut_; }
  void add_not_copied() { ++not_copied_; }
  void add_too_deep() { ++too_deep_; }  // for the kernel
  void add_endless() { ++endless_; }    // for the unwinder
  void add_unsupported() { ++unsupported_; }
  void add_lost(FrameId last) { ++lost_[last]; }

  // Where a chain of frame pointers ended, which only the symbols can show to be too early.
  void add_chain_end(FrameId last, bool is_leaf) { ++chain_ends_[{last, is_leaf}]; }

  void report(Locations& locations, const FrameExpansions& frames, const Profile& profile,
              Architecture architecture, Diagnostics& diagnostics) const;

 private:
  int64_t samples_ = 0;
  int64_t samples_with_stacks_ = 0;
  int64_t cut_ = 0;
  int64_t not_copied_ = 0;
  int64_t too_deep_ = 0;
  int64_t endless_ = 0;
  int64_t unsupported_ = 0;
  HashMap<FrameId, int64_t> lost_;
  HashMap<std::tuple<FrameId, bool>, int64_t> chain_ends_;
};

}  // namespace flamekit::sampling
