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

// Most nodes of a large tree are far too narrow to draw, and an exact weight for each would take 16
// bytes. So the work is narrowed down in three steps:
//
// 1. `estimate_widths` gives every stack a cheap estimate, which is never less than its width.
// 2. `select_nodes` keeps the stacks whose estimate is wide enough to draw, and their children.
// 3. Only those get exact sums, and are sorted and placed.
class GraphLayout {
 public:
  GraphLayout(const CallTree& tree, const FlameOptions& options)
      : tree_(tree), stacks_(tree.stacks()), rows_(tree.rows()), options_(options) {}

  std::vector<FlameBox> run() {
    select_nodes(estimate_widths());
    sum_amounts();
    return place_boxes();
  }

 private:
  // A stack that may be drawn, or a child of one, which takes up room beside its siblings.
  struct Candidate {
    Weight width;
    FrameId label;
    uint32_t parent;  // in `nodes_`
    uint32_t node;    // in `nodes_`, or `kNone` if it is too narrow to be one
  };

  // A stack that may be drawn.
  struct Node {
    FlameBox box;
    uint32_t candidate = 0;
    bool is_magnified = false;
    std::vector<uint32_t> children;  // in `candidates_`
  };

  // In ticks, of which the whole profile has about 2^30.
  struct Estimates {
    LargeIdVector<StackId, uint32_t> widths;
    uint32_t least_drawn = 0;
    uint32_t least_magnified = 0;
  };

  static constexpr uint32_t kNone = UINT32_MAX;

  // An estimate errs only upward, so no stack that should be drawn is missed: each row is rounded
  // up, and weights that would cancel, or lie side by side in a difference, are all added.
  Estimates estimate_widths() {
    const auto magnitude = [&](size_t row) {
      return rows_.weights[row].magnitude() + value_at(rows_.baseline, row).magnitude();
    };
    Weight gross;
    Weight net;
    for (size_t row = 0; row < rows_.size(); ++row) {
      gross += magnitude(row);
      net += rows_.weights[row];
    }
    widths_are_sums_ = rows_.baseline.empty() && gross == net;

    // That leaves room in 32 bits for the tick that rounding adds to each row.
    constexpr double kTicks = 1 << 30;
    const double ticks_per_weight = gross.is_zero() ? 0 : kTicks / gross.to_double();
    LargeIdVector<StackId, uint32_t> widths(stacks_.size());
    for (size_t row = 0; row < rows_.size(); ++row) {
      widths[rows_.stacks[row]] +=
          static_cast<uint32_t>(magnitude(row).to_double() * ticks_per_weight) + 1;
    }
    for (size_t i = stacks_.size() - 1; i > 0; --i) {
      const auto stack = id_at<StackId>(i);
      widths[stacks_.parent(stack)] += widths[stack];
    }
    // The root's real width is not known yet, but it is at least the net weight.
    const double least = least_width(net.magnitude(), options_).to_double() * ticks_per_weight;
    const auto least_drawn = static_cast<uint32_t>(std::clamp(least, 1.0, 2 * kTicks));
    // In a difference, an estimate may be twice the width.
    const double magnified = widths[options_.magnified] * options_.least_share / 2;
    for (StackId stack = options_.magnified; stack != kEmptyStack; stack = stacks_.parent(stack)) {
      if (widths[stack] != 0) widths[stack] = std::max(widths[stack], least_drawn);
    }
    return {std::move(widths), least_drawn, std::max(static_cast<uint32_t>(magnified), 1U)};
  }

  void select_nodes(Estimates estimates) {
    const auto is_wide = [&](uint32_t width) { return width >= estimates.least_drawn; };
    nodes_.reserve(1 + static_cast<size_t>(std::ranges::count_if(estimates.widths, is_wide)));
    candidates_.reserve(std::min(stacks_.size(), 8 * nodes_.capacity()));
    nodes_.emplace_back();
    candidates_.push_back({.label = kNo<FrameId>, .parent = kNone, .node = 0});

    // Each stack's estimate is read once, so its candidate can take its place in memory.
    candidate_of_ = std::move(estimates.widths);
    candidate_of_[kEmptyStack] = 0;
    for (size_t i = 1; i < stacks_.size(); ++i) {
      const auto stack = id_at<StackId>(i);
      const uint32_t estimate =
          std::exchange(candidate_of_[stack], candidate_of_[stacks_.parent(stack)]);
      const uint32_t parent = candidates_[candidate_of_[stack]].node;
      if (parent == kNone || estimate == 0) continue;  // it stays with its parent's candidate

      const auto candidate = static_cast<uint32_t>(candidates_.size());
      const bool is_magnified = nodes_[parent].is_magnified || stack == options_.magnified;
      const bool is_node = is_magnified ? estimate >= estimates.least_magnified : is_wide(estimate);
      const uint32_t node = is_node ? static_cast<uint32_t>(nodes_.size()) : kNone;
      candidate_of_[stack] = candidate;
      candidates_.push_back({{}, stacks_.frame(stack), parent, node});
      nodes_[parent].children.push_back(candidate);
      if (node != kNone) {
        const uint32_t depth = nodes_[parent].box.depth + 1;
        nodes_.push_back({{.label = stacks_.frame(stack), .depth = depth, .stack = stack},
                          candidate,
                          is_magnified});
      }
    }
  }

  void sum_amounts() {
    // Several rows of one stack may cancel, or make up one side of a difference between them.
    HashMap<StackId, std::pair<Weight, Weight>> nets;
    for (size_t row = 0; row < rows_.size(); ++row) {
      const StackId stack = rows_.stacks[row];
      Candidate& candidate = candidates_[candidate_of_[stack]];
      Node& node = nodes_[candidate.node == kNone ? candidate.parent : candidate.node];
      add_row_to_total(rows_, row, node.box);
      if (node.box.stack == stack) add_row_to_self(rows_, row, node.box);
      if (widths_are_sums_) {
        candidate.width += rows_.weights[row];
      } else {
        nets[stack].first += rows_.weights[row];
        nets[stack].second += value_at(rows_.baseline, row);
      }
    }
    for (const auto& [stack, net] : nets)
      candidates_[candidate_of_[stack]].width += width_of(net.first, net.second, options_);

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

  // For each node, the width from which it is drawn.
  std::vector<Weight> least_widths() const {
    std::vector<Weight> least(nodes_.size(), least_width(nodes_.front().box.width, options_));
    const uint32_t magnified = candidates_[candidate_of_[options_.magnified]].node;
    if (magnified == 0 || magnified == kNone) return least;
    const Weight finer = least_width(nodes_[magnified].box.width, options_);
    for (size_t node = magnified; node < nodes_.size(); ++node) {
      if (nodes_[node].is_magnified) least[node] = finer;
    }
    for (uint32_t node = magnified; node != 0; node = candidates_[nodes_[node].candidate].parent)
      least[node] = Weight();
    return least;
  }

  std::vector<FlameBox> place_boxes() {
    const std::vector<Weight> least = least_widths();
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
        if (child.node != kNone && is_drawn(child.width, least[child.node])) {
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
  bool widths_are_sums_ = true;  // of weights, as none is negative and there is no baseline

  // Where a stack's weight counts: its own candidate, or else the nearest toward the root.
  LargeIdVector<StackId, uint32_t> candidate_of_;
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

void move_self_to_foot(std::vector<FlameBox>& boxes) {
  for (FlameBox& box : boxes) {
    for (Amounts* amounts : {&box.weight, &box.baseline, &box.count})
      amounts->self = box.depth == 1 ? amounts->total : Weight();
  }
}

}  // namespace flamekit
