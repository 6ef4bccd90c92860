#include "formats/shared/frames/stack_locations.h"

#include "model/describe.h"

namespace flamekit {
namespace {

// A location has one address and one mapping.
bool can_inline(const Profile& profile, FrameId inner, FrameId host) {
  if (!profile.frames[inner].inlined) return false;
  const FrameInfo callee = describe(profile, inner);
  const FrameInfo caller = describe(profile, host);
  return (callee.address == 0 || callee.address == caller.address) &&
         (callee.module.empty() || callee.module == caller.module);
}

}  // namespace

StackLocations::StackLocations(const Profile& profile)
    : splits_(profile.stacks.size(), {kEmptyStack, kEmptyStack}) {
  const StackTable& stacks = profile.stacks;
  for (const StackId stack : ids_of(stacks)) {
    if (stack == kEmptyStack) continue;
    const StackId parent = stacks.parent(stack);
    const FrameId frame = stacks.frame(stack);
    const bool joins = parent != kEmptyStack && can_inline(profile, frame, stacks.frame(parent));
    const Split below = joins ? splits_[parent] : Split{kEmptyStack, parent};
    splits_[stack] = {locations_.intern(below.last, frame), below.rest};
  }
}

std::vector<FrameId> StackLocations::frames_of(LocationId location) const {
  std::vector<FrameId> frames;
  locations_.copy_frames(location, frames);
  return frames;
}

}  // namespace flamekit
