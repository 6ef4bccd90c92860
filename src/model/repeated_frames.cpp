#include "model/repeated_frames.h"

namespace flamekit {

void vacate_repeated_frames(Profile& profile) {
  IdVector<FrameId, FrameId> firsts;
  for (const FrameId frame : ids_of(profile.frames)) firsts.add(profile.frames.first_like(frame));

  StackTable& stacks = profile.stacks;
  const size_t old_size = stacks.size();
  std::vector<bool> has_moved(old_size);
  HashMap<StackId, StackId> new_places;
  const auto place_of = [&](StackId stack) {
    return has_moved[index_of(stack)] ? new_places.at(stack) : stack;
  };
  for (size_t index = 1; index < old_size; ++index) {
    const auto stack = id_at<StackId>(index);
    const StackId parent = stacks.parent(stack);
    const FrameId frame = stacks.frame(stack);
    const bool follows_parent = has_moved[index_of(parent)];
    if (!follows_parent && firsts[frame] == frame) continue;
    const StackId place = follows_parent ? stacks.intern(place_of(parent), firsts[frame])
                                         : stacks.relabel(stack, firsts[frame]);
    if (place == stack) continue;
    new_places.emplace(stack, place);
    has_moved[index] = true;
  }
  if (new_places.empty()) return;
  for (SampleTable& table : profile.tables) {
    for (StackId& stack : table.stacks) stack = place_of(stack);
  }
  for (Flow& flow : profile.flows) {
    for (FlowEnd* end : {&flow.source, &flow.target}) end->stack = place_of(end->stack);
  }
}

}  // namespace flamekit
