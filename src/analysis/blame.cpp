#include "analysis/blame.h"

#include <algorithm>

#include "analysis/filters/code_kinds.h"
#include "base/module_kind.h"
#include "base/text.h"
#include "model/waits.h"

namespace flamekit {

Standings standings_of(const Profile& profile) {
  const FrameMarks is_own = own_frames(profile);
  Standings standings;
  for (const FrameId frame : ids_of(profile.frames)) {
    const std::string_view name = profile.name_of(frame);
    const std::string_view module = profile.module_of(frame);
    const FrameKind kind = profile.frames[frame].kind;
    const bool is_root_label = module.empty() && contains(name, "=") && !contains(name, "operator");
    if (kind == FrameKind::kernel || kind == FrameKind::group || is_kernel_module(module) ||
        is_root_label || wait_of_frame(name)) {
      standings.add(Standing::none);
    } else if (name.starts_with('[') || is_system_runtime(module)) {
      standings.add(Standing::system);
    } else {
      standings.add(is_own[frame] != 0 ? Standing::own : Standing::library);
    }
  }
  return standings;
}

FrameMarks wait_reason_frames(const Profile& profile) {
  FrameMarks marks;
  for (const FrameId frame : ids_of(profile.frames))
    marks.add(wait_of_frame(profile.name_of(frame)) ? 1 : 0);
  return marks;
}

bool has_wait_reasons(const Profile& profile) {
  for (uint8_t reason = 0; reason <= static_cast<uint8_t>(WaitReason::other); ++reason) {
    if (profile.strings.find(frame_name_of(static_cast<WaitReason>(reason)))) return true;
  }
  return false;
}

LargeIdVector<StackId, StackId> blamed_stacks(const Profile& profile, const Standings& standings) {
  const StackTable& stacks = profile.stacks;
  // Some formats do not keep a frame's kind.
  const auto is_past_waiter = stacks_with(stacks, wait_reason_frames(profile));
  LargeIdVector<StackId, StackId> blamed(stacks.size(), kEmptyStack);
  for (size_t index = 1; index < stacks.size(); ++index) {
    const auto stack = id_at<StackId>(index);
    const FrameId frame = stacks.frame(stack);
    const StackId before = blamed[stacks.parent(stack)];
    const bool is_passed_over =
        before != kEmptyStack &&
        (profile.frames[frame].kind == FrameKind::waker || is_past_waiter[stack] != 0 ||
         standings[frame] < standings[stacks.frame(before)]);
    blamed[stack] = is_passed_over ? before : stack;
  }
  return blamed;
}

}  // namespace flamekit
