#include "sampling/waits/wait_expander.h"

#include <algorithm>

#include "sampling/waits/reasons.h"

namespace flamekit::sampling {

const ExpandedStretch& WaitExpander::expand(StackId raw_stack) {
  if (const auto known = known_.find(raw_stack); known != known_.end()) return known->second;
  std::vector<FrameId> locations;
  raw_.copy_frames(raw_stack, locations);
  const auto mark = std::ranges::find_if(
      locations, [this](FrameId location) { return marks_.reason_in(location).has_value(); });
  std::vector<FrameId> own = frames_at({locations.begin(), mark});
  if (mark == locations.end()) return known_[raw_stack] = {target_.stack(own)};

  ExpandedStretch wait = expand_wait(std::move(own), *marks_.reason_in(*mark));
  if (mark + 1 != locations.end()) add_waker({mark + 1, locations.end()}, wait);
  return known_[raw_stack] = wait;
}

ExpandedStretch WaitExpander::expand_wait(std::vector<FrameId> waiter, WaitReason reason) {
  drop_scheduler(waiter);
  const auto in_program = static_cast<size_t>(
      std::ranges::find_if(waiter, std::bind_front(&WaitExpander::is_in_kernel, this)) -
      waiter.begin());
  if (reason == WaitReason::other) {
    std::vector<std::string_view> symbols;
    symbols.reserve(waiter.size());
    for (const FrameId frame : waiter) symbols.push_back(symbol_of(frame));
    reason = reason_for_wait(std::span(symbols).first(in_program),
                             std::span(symbols).subspan(in_program));
  }
  const FrameId tip = target_.frame({.name = frame_name_of(reason)});
  // One of the kernel's own threads has no other frames.
  const size_t shown = in_program > 0 ? in_program : waiter.size();
  return {.stack = target_.stack(target_.stack(std::span(waiter).first(shown)), tip),
          .with_waker = target_.stack(target_.stack(waiter), tip),
          .tags = target_.tag(kNoTags, {kWaitLabel, label_of(reason)})};
}

void WaitExpander::add_waker(std::span<const FrameId> locations, ExpandedStretch& wait) {
  std::vector<FrameId> frames = frames_at(locations);
  drop_scheduler(frames);
  const auto interrupt = std::find_if(frames.rbegin(), frames.rend(), [this](FrameId frame) {
    return is_in_kernel(frame) && enters_interrupt(symbol_of(frame));
  });
  if (interrupt == frames.rend()) {
    wait.raw_waker = marks_.waker_in(locations.front()).value_or(TrackId{});
  } else {
    const bool is_timer = std::any_of(frames.rbegin(), interrupt, [this](FrameId frame) {
      return symbol_of(frame) == "hrtimer_wakeup" || symbol_of(frame) == "process_timeout";
    });
    frames.erase(frames.begin(), interrupt.base() - 1);
    frames.insert(frames.begin(), target_.frame({.name = is_timer ? "[timer]" : "[interrupt]"}));
  }
  std::ranges::reverse(frames);
  for (const FrameId frame : frames)
    wait.with_waker = target_.stack(wait.with_waker, as_wakers(frame));
}

std::vector<FrameId> WaitExpander::frames_at(std::span<const FrameId> locations) const {
  std::vector<FrameId> frames;
  for (const FrameId location : locations)
    frames.insert(frames.end(), frames_[location].begin(), frames_[location].end());
  return frames;
}

bool WaitExpander::is_in_kernel(FrameId frame) const {
  return target_.profile().frames[frame].kind == FrameKind::kernel;
}

void WaitExpander::drop_scheduler(std::vector<FrameId>& frames) const {
  while (!frames.empty() && is_in_kernel(frames.back()) && is_scheduler(symbol_of(frames.back())))
    frames.pop_back();
}

FrameId WaitExpander::as_wakers(FrameId frame) {
  FrameInfo info = describe(target_.profile(), frame);
  info.kind = FrameKind::waker;
  return target_.frame(info);
}

}  // namespace flamekit::sampling
