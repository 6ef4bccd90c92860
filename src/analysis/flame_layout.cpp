#include "analysis/flame_layout.h"

#include <algorithm>
#include <utility>

namespace flamekit {
namespace {

Weight value_at(const LargeVector<Weight>& column, size_t row) {
  return column.empty() ? Weight() : column[row];
}

Weight width_of(Weight weight, Weight baseline, const FlameOptions& options) {
  return options.rules.ignores_baseline_width ? weight.magnitude()
                                              : std::max(weight.magnitude(), baseline.magnitude());
}

Weight row_width(const TreeRows& rows, size_t row, const FlameOptions& options) {
  return width_of(rows.weights[row], value_at(rows.baseline, row), options);
}

void add_row_to_self(const TreeRows& rows, size_t row, FlameBox& box) {
  box.weight.self += rows.weights[row];
  box.baseline.self += value_at(rows.baseline, row);
  box.count.self += value_at(rows.counts, row);
}

void add_row_to_total(const TreeRows& rows, size_t row, FlameBox& box) {
  box.weight.total += rows.weights[row];
  box.baseline.total += value_at(rows.baseline, row);
  box.count.total += value_at(rows.counts, row);
}

void add_totals(const FlameBox& child, FlameBox& parent) {
  parent.weight.total += child.weight.total;
  parent.baseline.total += child.baseline.total;
  parent.count.total += child.count.total;
}

Weight least_width(Weight whole, const FlameOptions& options) {
  return Weight::from_double(std::max(whole, options.rules.least_whole).to_double() *
                             options.least_share);
}

bool is_drawn(Weight width, Weight least) { return !width.is_zero() && width >= least; }

// Most nodes of a large tree are far too narrow to draw. Two plain passes over the nodes find the
// few that may matter, and only those are summed exactly, sorted and placed.
class GraphLayout {
 public:
  GraphLayout(const CallTree& tree, const FlameOptions& options)
      : tree_(tree),
        stacks_(tree.stacks()),
        rows_(tree.rows()),
        options_(options),
        scratch_(stacks_.size()) {}

  std::vector<FlameBox> run() {
    select_nodes(bound_widths());
    sum_amounts();
    return place_boxes();
  }

 private:
  // A node that may be drawn, or a child of one, which takes up room beside its siblings.
  struct Candidate {
    Weight width;
    FrameId label;
    uint32_t parent;  // in `nodes_`
    uint32_t node;    // its own, or `kNone`
  };

  struct Node {
    FlameBox box;
    StackId stack;
    uint32_t candidate = 0;
    std::vector<uint32_t> children;  // in `candidates_`
  };

  static constexpr uint32_t kNone = UINT32_MAX;

  // Gives each node an upper bound of its width, in a quarter of the memory that exact sums would
  // take. Returns the least bound that a drawn node can have.
  uint32_t bound_widths() {
    const auto magnitude = [&](size_t row) {
      return rows_.weights[row].magnitude() + value_at(rows_.baseline, row).magnitude();
    };
    Weight sum;
    Weight net;
    for (size_t row = 0; row < rows_.size(); ++row) {
      sum += magnitude(row);
      net += rows_.weights[row];
    }
    is_plain_ = rows_.baseline.empty() && sum == net;
    constexpr double kSteps = 1 << 30;
    const double steps_per_weight = sum.is_zero() ? 0 : kSteps / sum.to_double();
    for (size_t row = 0; row < rows_.size(); ++row) {
      scratch_[rows_.stacks[row]] +=
          static_cast<uint32_t>(magnitude(row).to_double() * steps_per_weight) + 1;
    }
    for (size_t i = stacks_.size() - 1; i > 0; --i) {
      const auto stack = id_at<StackId>(i);
      scratch_[stacks_.parent(stack)] += scratch_[stack];
    }
    const double least = least_width(net.magnitude(), options_).to_double() * steps_per_weight;
    return static_cast<uint32_t>(std::clamp(least, 1.0, 2 * kSteps));
  }

  // Replaces each node's bound with its nearest candidate toward the root.
  void select_nodes(uint32_t least_bound) {
    const auto is_wide = [&](uint32_t bound) { return bound >= least_bound; };
    nodes_.reserve(1 +
                   static_cast<size_t>(std::count_if(scratch_.begin(), scratch_.end(), is_wide)));
    candidates_.reserve(std::min(stacks_.size(), 8 * nodes_.capacity()));
    nodes_.push_back({.stack = kEmptyStack});
    candidates_.push_back({.label = kNo<FrameId>, .parent = kNone, .node = 0});
    scratch_[kEmptyStack] = 0;
    for (size_t i = 1; i < stacks_.size(); ++i) {
      const auto stack = id_at<StackId>(i);
      const uint32_t bound = std::exchange(scratch_[stack], scratch_[stacks_.parent(stack)]);
      const uint32_t parent = candidates_[scratch_[stack]].node;
      if (parent == kNone || bound == 0) continue;

      scratch_[stack] = static_cast<uint32_t>(candidates_.size());
      nodes_[parent].children.push_back(scratch_[stack]);
      const bool may_be_drawn = is_wide(bound);
      candidates_.push_back({{},
                             stacks_.frame(stack),
                             parent,
                             may_be_drawn ? static_cast<uint32_t>(nodes_.size()) : kNone});
      if (may_be_drawn)
        nodes_.push_back(
            {{stacks_.frame(stack), nodes_[parent].box.depth + 1}, stack, scratch_[stack]});
    }
  }

  void sum_amounts() {
    // Several rows of one stack may cancel, or make up one side of a difference between them.
    HashMap<StackId, std::pair<Weight, Weight>> nets;
    for (size_t row = 0; row < rows_.size(); ++row) {
      const StackId stack = rows_.stacks[row];
      Candidate& candidate = candidates_[scratch_[stack]];
      Node& node = nodes_[candidate.node == kNone ? candidate.parent : candidate.node];
      add_row_to_total(rows_, row, node.box);
      if (node.stack == stack) add_row_to_self(rows_, row, node.box);
      if (is_plain_) {
        candidate.width += rows_.weights[row];
      } else {
        nets[stack].first += rows_.weights[row];
        nets[stack].second += value_at(rows_.baseline, row);
      }
    }
    for (const auto& [stack, net] : nets)
      candidates_[scratch_[stack]].width += width_of(net.first, net.second, options_);

    for (size_t i = candidates_.size(); i-- > 0;) {
      const Candidate& candidate = candidates_[i];
      if (candidate.node != kNone) nodes_[candidate.node].box.width = candidate.width;
      if (candidate.parent == kNone) continue;
      candidates_[nodes_[candidate.parent].candidate].width += candidate.width;
      if (candidate.node != kNone)
        add_totals(nodes_[candidate.node].box, nodes_[candidate.parent].box);
    }
  }

  void sort_siblings(std::vector<uint32_t>& siblings) const {
    const auto may_be_drawn = [&](uint32_t child) { return candidates_[child].node != kNone; };
    if (std::none_of(siblings.begin(), siblings.end(), may_be_drawn)) return;
    std::sort(siblings.begin(), siblings.end(), [&](uint32_t first, uint32_t second) {
      const Candidate& a = candidates_[first];
      const Candidate& b = candidates_[second];
      if (options_.order == SiblingOrder::weight && a.width != b.width) return a.width > b.width;
      if (options_.rules.spell != nullptr && line_start(a) != line_start(b))
        return line_start(a) < line_start(b);
      return label_of(a).key() < label_of(b).key();
    });
  }

  const Label& label_of(const Candidate& candidate) const {
    return tree_.labels()[candidate.label];
  }

  // Sorting whole lines puts `call2;` before `call;`.
  std::string line_start(const Candidate& candidate) const {
    const bool is_leaf = candidate.node == kNone || nodes_[candidate.node].children.empty();
    return options_.rules.spell(label_of(candidate)) + (is_leaf ? ' ' : ';');
  }

  std::vector<FlameBox> place_boxes() {
    const Weight least = least_width(nodes_.front().box.width, options_);
    std::vector<FlameBox> boxes;
    boxes.reserve(nodes_.size());
    std::vector<uint32_t> pending{0};
    while (!pending.empty()) {
      Node& node = nodes_[pending.back()];
      pending.pop_back();
      sort_siblings(node.children);

      Weight children_width;
      for (const uint32_t child : node.children) children_width += candidates_[child].width;
      // From right to left, so that the leftmost child is the next to leave `pending`.
      Weight end =
          node.box.start + (options_.rules.puts_own_weight_left ? node.box.width : children_width);
      for (size_t i = node.children.size(); i-- > 0;) {
        const Candidate& child = candidates_[node.children[i]];
        end -= child.width;
        if (child.node != kNone && is_drawn(child.width, least)) {
          nodes_[child.node].box.start = end;
          pending.push_back(child.node);
        } else if (!child.width.is_zero()) {
          node.box.hides_children = true;
        }
      }
      boxes.push_back(node.box);
    }
    return boxes;
  }

  const CallTree& tree_;
  const StackTable& stacks_;
  const TreeRows& rows_;
  const FlameOptions& options_;
  bool is_plain_ = true;  // widths are just sums of weights
  LargeIdVector<StackId, uint32_t> scratch_;
  LargeVector<Candidate> candidates_;  // each after its parent
  LargeVector<Node> nodes_;
};

// Sweeps the rows in order. A box stays open while successive rows share its stack.
class ChartLayout {
 public:
  ChartLayout(const CallTree& tree, const FlameOptions& options)
      : stacks_(tree.stacks()), rows_(tree.rows()), options_(options) {}

  std::vector<FlameBox> run() {
    Weight whole;
    for (size_t row = 0; row < rows_.size(); ++row) whole += row_width(rows_, row, options_);
    least_ = least_width(whole, options_);

    open_.push_back({kEmptyStack, {}});
    for (size_t row = 0; row < rows_.size(); ++row) {
      if (row_width(rows_, row, options_).is_zero()) continue;
      move_to(rows_.stacks[row]);
      add_row_to_self(rows_, row, open_.back().box);
      add_row_to_total(rows_, row, open_.back().box);
      position_ += row_width(rows_, row, options_);
    }
    move_to(kEmptyStack);
    open_.back().box.width = whole;
    closed_.push_back(open_.back().box);
    std::sort(closed_.begin(), closed_.end(), [](const FlameBox& a, const FlameBox& b) {
      return std::tie(a.start, a.depth) < std::tie(b.start, b.depth);
    });
    return std::move(closed_);
  }

 private:
  struct OpenBox {
    StackId stack;
    FlameBox box;
  };

  // Ids fall toward the root, so stepping from the higher one finds the common ancestor.
  void move_to(StackId stack) {
    while (stack != open_.back().stack) {
      if (stack > open_.back().stack) {
        to_open_.push_back(stack);
        stack = stacks_.parent(stack);
      } else {
        close_top();
      }
    }
    for (; !to_open_.empty(); to_open_.pop_back()) {
      const auto depth = static_cast<uint32_t>(open_.size());
      open_.push_back({to_open_.back(), {stacks_.frame(to_open_.back()), depth, position_}});
    }
  }

  void close_top() {
    FlameBox box = open_.back().box;
    open_.pop_back();
    box.width = position_ - box.start;
    add_totals(box, open_.back().box);
    if (is_drawn(box.width, least_)) {
      closed_.push_back(box);
    } else {
      open_.back().box.hides_children = true;
    }
  }

  const StackTable& stacks_;
  const TreeRows& rows_;
  const FlameOptions& options_;
  Weight least_;
  Weight position_;
  std::vector<OpenBox> open_;
  std::vector<StackId> to_open_;
  std::vector<FlameBox> closed_;
};

}  // namespace

std::vector<FlameBox> lay_out_flames(const CallTree& tree, const FlameOptions& options) {
  std::vector<FlameBox> boxes = options.order == SiblingOrder::time
                                    ? ChartLayout(tree, options).run()
                                    : GraphLayout(tree, options).run();
  boxes.front().width = std::max(boxes.front().width, options.rules.least_whole);
  return boxes;
}

}  // namespace flamekit
