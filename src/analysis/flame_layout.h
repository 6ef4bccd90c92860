// Places the frames of a flame graph along the axis of weight. Pixels are the renderer's business.
#pragma once

#include <vector>

#include "analysis/call_tree.h"

namespace flamekit {

enum class SiblingOrder : uint8_t {
  name,
  weight,  // heaviest first
  time,    // a flame chart: only neighbouring samples merge
};

// Where styles of flame graph differ.
struct FlameRules {
  // The root is at least this wide, which lets several graphs share one scale.
  Weight least_whole;

  bool puts_own_weight_left = false;  // of a frame's children, and not right of them

  // A differential graph is then as wide as its second profile, which hides removed code.
  bool ignores_baseline_width = false;

  // If set, siblings by name come in the order of folded lines with this spelling.
  std::string (*spell)(const Label& label) = nullptr;
};

struct FlameOptions {
  SiblingOrder order = SiblingOrder::name;

  // Frames narrower than this share of the whole are left out, with all above them.
  double least_share = 0;

  FlameRules rules;

  // This stack is never left out, and for those that start with it, the share is of its own width.
  // Not for a flame chart.
  StackId magnified = kEmptyStack;
};

struct Amounts {
  Weight total;
  Weight self;
};

struct FlameBox {
  FrameId label = kNo<FrameId>;  // none for the root, which stands for everything
  uint32_t depth = 0;
  Weight start;

  // Each stack contributes the magnitude of its weight, or of its baseline if that is larger.
  Weight width;

  Amounts weight;
  Amounts baseline;
  Amounts count;
  bool hides_children = false;
  StackId stack = kEmptyStack;  // the tree's; not set in a flame chart
};

// The boxes in preorder, left to right. The first is the root.
std::vector<FlameBox> lay_out_flames(const CallTree& tree, const FlameOptions& options);

// In a reversed tree, the code that ran is at the foot, and the tips are only its callers.
void move_self_to_foot(std::vector<FlameBox>& boxes);

}  // namespace flamekit
