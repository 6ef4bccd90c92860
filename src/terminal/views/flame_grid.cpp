#include "terminal/views/flame_grid.h"

#include <algorithm>
#include <cmath>

namespace flamekit::terminal {
namespace {

// The stack and its callers, by depth.
std::vector<StackId> ancestry_of(const CallTree& tree, StackId stack) {
  std::vector<StackId> stacks{stack};
  while (stacks.back() != kEmptyStack) stacks.push_back(tree.stacks().parent(stacks.back()));
  std::ranges::reverse(stacks);
  return stacks;
}

size_t deepest_of(const std::vector<FlameBox>& boxes, const std::vector<StackId>& ancestry) {
  size_t deepest = 0;
  for (size_t index = 0; index < boxes.size(); ++index) {
    const FlameBox& box = boxes[index];
    if (box.depth < ancestry.size() && ancestry[box.depth] == box.stack) deepest = index;
  }
  return deepest;
}

}  // namespace

FlameGrid::FlameGrid(const CallTree& tree, StackId zoom, SiblingOrder order, bool is_reversed,
                     int columns)
    : tree_(tree), columns_(columns) {
  // A narrower one would get a column only by the luck of rounding.
  constexpr double kLeastColumns = 0.7;
  FlameOptions options{.order = order, .least_share = kLeastColumns / columns, .magnified = zoom};
  std::vector<FlameBox> boxes = lay_out_flames(tree, options);
  zoom_ = deepest_of(boxes, ancestry_of(tree, zoom));
  if (boxes[zoom_].stack != zoom) {
    options.magnified = boxes[zoom_].stack;
    boxes = lay_out_flames(tree, options);
    zoom_ = deepest_of(boxes, ancestry_of(tree, zoom));
  }
  if (is_reversed) move_self_to_foot(boxes);

  std::vector<size_t> path;
  for (const FlameBox& box : boxes) {
    path.resize(box.depth);
    boxes_.push_back({box, path.empty() ? kNoBox : path.back()});
    path.push_back(boxes_.size() - 1);
  }
  for (size_t index = boxes_[zoom_].parent; index != kNoBox; index = boxes_[index].parent)
    boxes_[index].is_above_zoom = true;
  for (size_t index = 0; index < boxes_.size(); ++index) {
    Placed& placed = boxes_[index];
    if (placed.is_above_zoom || index == zoom_) {
      placed.right = columns;
    } else if (placed.box.depth > boxes_[zoom_].box.depth && boxes_[placed.parent].width() > 0) {
      placed.left = column_of(placed.box.start);
      placed.right = column_of(placed.box.start + placed.box.width);
    }
    if (placed.width() == 0) continue;
    rows_.resize(std::max<size_t>(rows_.size(), placed.box.depth + 1));
    rows_[placed.box.depth].push_back(index);
  }
}

int FlameGrid::column_of(Weight position) const {
  const FlameBox& zoomed = boxes_[zoom_].box;
  return static_cast<int>(
      std::lround(std::clamp(share(position - zoomed.start, zoomed.width), 0.0, 1.0) * columns_));
}

size_t FlameGrid::nearest_in_sight(StackId stack) const {
  const std::vector<StackId> ancestry = ancestry_of(tree_, stack);
  for (size_t depth = std::min(ancestry.size(), rows_.size()); depth-- > 0;) {
    for (const size_t index : rows_[depth]) {
      if (boxes_[index].box.stack == ancestry[depth]) return index;
    }
  }
  return 0;
}

size_t FlameGrid::box_at(int column, size_t depth) const {
  if (depth >= rows_.size()) return kNoBox;
  for (const size_t index : rows_[depth]) {
    if (column >= boxes_[index].left && column < boxes_[index].right) return index;
  }
  return kNoBox;
}

size_t FlameGrid::neighbour(size_t box, int step) const {
  for (size_t index = box; (index += static_cast<size_t>(step)) < boxes_.size();) {
    if (boxes_[index].box.depth == boxes_[box].box.depth) return index;
  }
  return kNoBox;
}

FramePath FlameGrid::path_of(size_t box) const { return path_to(tree_, boxes_[box].box.stack); }

StackId follow(const CallTree& tree, const FramePath& path) {
  StackId stack = kEmptyStack;
  for (const Label& label : path) {
    const StackId next = tree.stacks().find(stack, tree.labels().find(label));
    if (next == kNo<StackId>) break;
    stack = next;
  }
  return stack;
}

FramePath path_to(const CallTree& tree, StackId stack) {
  FramePath path;
  for (const StackId step : ancestry_of(tree, stack)) {
    if (step != kEmptyStack) path.push_back(tree.labels()[tree.stacks().frame(step)]);
  }
  return path;
}

}  // namespace flamekit::terminal
