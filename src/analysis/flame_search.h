// Finds frames in a flame graph, however narrow they are.
#pragma once

#include "analysis/call_tree.h"
#include "analysis/filters/frame_match.h"

namespace flamekit {

struct FlameMatches {
  std::vector<StackId> stacks;  // each ends in a marked label and has no other; the widest first
  Weight weight;                // of all that start with one of those
};

// `marks` are by the tree's labels.
FlameMatches find_in_flames(const CallTree& tree, const FrameMarks& marks);

}  // namespace flamekit
