// A flame graph's boxes in rows and columns, with one of them zoomed to the full width.
#pragma once

#include "terminal/state.h"

namespace flamekit::terminal {

class FlameGrid {
 public:
  static constexpr size_t kNoBox = SIZE_MAX;

  struct Placed {
    int width() const { return right - left; }

    FlameBox box;
    size_t parent = kNoBox;
    int left = 0;  // both zero if it is out of sight
    int right = 0;
    bool is_above_zoom = false;
  };

  // If `zoom` has no weight, the nearest of its callers that has is zoomed.
  FlameGrid(const CallTree& tree, StackId zoom, SiblingOrder order, bool is_reversed, int columns);

  // In preorder. Those out of sight are there too, unless they would be too narrow without a zoom.
  const std::vector<Placed>& boxes() const { return boxes_; }
  const Placed& operator[](size_t box) const { return boxes_[box]; }
  size_t zoom() const { return zoom_; }

  // Those in sight, by depth and then from the left.
  const std::vector<std::vector<size_t>>& rows() const { return rows_; }

  // The box of the stack or else of its nearest caller, among those in sight.
  size_t nearest_in_sight(StackId stack) const;
  size_t box_at(int column, size_t depth) const;
  int column_of(Weight position) const;

  // The one beside it in its row, in sight or not. `step` is 1 or -1.
  size_t neighbour(size_t box, int step) const;

  FramePath path_of(size_t box) const;

 private:
  const CallTree& tree_;
  int columns_;
  std::vector<Placed> boxes_;
  std::vector<std::vector<size_t>> rows_;
  size_t zoom_ = 0;
};

// The stack of as much of the path as the tree has.
StackId follow(const CallTree& tree, const FramePath& path);
FramePath path_to(const CallTree& tree, StackId stack);

}  // namespace flamekit::terminal
