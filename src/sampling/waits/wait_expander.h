// From the raw stack of a stretch of a thread's time to what a profile says of it.
#pragma once

#include "model/expand_frames.h"
#include "sampling/waits/marks.h"

namespace flamekit::sampling {

struct ExpandedStretch {
  bool is_wait() const { return with_waker != kEmptyStack; }

  StackId stack = kEmptyStack;       // a wait's has no kernel frames, and ends in its reason
  StackId with_waker = kEmptyStack;  // for `kOffWakeMetric`
  TagSetId tags = kNoTags;
  TrackId raw_waker{};  // if it is a recorded thread, and no interrupt
};

class WaitExpander {
 public:
  WaitExpander(ProfileBuilder& target, const StackTable& raw, const FrameExpansions& frames,
               const WaitMarks& marks)
      : target_(target), raw_(raw), frames_(frames), marks_(marks) {}

  const ExpandedStretch& expand(StackId raw_stack);

 private:
  ExpandedStretch expand_wait(std::vector<FrameId> waiter, WaitReason reason);
  void add_waker(std::span<const FrameId> locations, ExpandedStretch& wait);
  std::vector<FrameId> frames_at(std::span<const FrameId> locations) const;
  bool is_in_kernel(FrameId frame) const;
  std::string_view symbol_of(FrameId frame) const { return target_.profile().symbol_of(frame); }
  void drop_scheduler(std::vector<FrameId>& frames) const;
  FrameId as_wakers(FrameId frame);

  ProfileBuilder& target_;
  const StackTable& raw_;
  const FrameExpansions& frames_;
  const WaitMarks& marks_;
  HashMap<StackId, ExpandedStretch> known_;
};

}  // namespace flamekit::sampling
