#include "model/stack_table.h"

#include <algorithm>

#include "base/error.h"

namespace flamekit {

StackId StackTable::intern_branch(StackId parent, FrameId frame) {
  return branches_.find_or_add(
      hash_of(parent, frame), [&](StackId id) { return is_node(id, parent, frame); },
      [&] { return append(parent, frame); });
}

StackId StackTable::relabel(StackId stack, FrameId frame) {
  const StackId from = parent(stack);
  if (is_node(after(from), from, frame)) return after(from);
  // The entry for its old leaf stays in the index, and will match nothing.
  const StackId found = branches_.find_or_add(
      hash_of(from, frame), [&](StackId id) { return is_node(id, from, frame); },
      [&] { return stack; });
  if (found == stack) nodes_[stack].frame = frame;
  return found;
}

// Room that is never touched costs nothing, while each move touches all the memory again. So the
// steps are bold, up to a size at which address space may be rationed.
void StackTable::grow() {
  constexpr size_t kMost = index_of(kNo<StackId>);
  constexpr size_t kLarge = size_t{64} << 10;
  constexpr size_t kBoldUpTo = size_t{8} << 20;
  if (size() >= kMost) {
    throw ContentError("the profile has over four billion distinct call paths; read a part of it");
  }
  nodes_.reserve(size() < kLarge ? size() * 16 : std::clamp(size() * 2, kBoldUpTo, kMost));
}

LargeIdVector<StackId, uint32_t> StackTable::depths() const {
  LargeIdVector<StackId, uint32_t> depths;
  depths.reserve(size());
  for (const Node& node : nodes_) depths.add(depths.empty() ? 0 : depths[node.parent] + 1);
  return depths;
}

size_t StackTable::greatest_depth() const { return std::ranges::max(depths()); }

void StackTable::copy_frames(StackId stack, std::vector<FrameId>& frames) const {
  frames.clear();
  for (; stack != kEmptyStack; stack = parent(stack)) frames.push_back(frame(stack));
  std::reverse(frames.begin(), frames.end());
}

}  // namespace flamekit
