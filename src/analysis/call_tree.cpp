#include "analysis/call_tree.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/stack_reverser.h"
#include "base/error.h"
#include "base/text.h"
#include "model/stack_mapper.h"

namespace flamekit {
namespace {

void label_plainly(const FrameInfo& frame, std::vector<Label>& labels) {
  labels.push_back({std::string(frame.name), std::string(frame.module), frame.kind, frame.inlined});
}

// One row of a profile's sample table.
struct SourceRow {
  TableId table;
  uint32_t index;
};

}  // namespace

class CallTree::Adder {
 public:
  Adder(CallTree& tree, const Profile& profile, const TreeShape& shape)
      : tree_(tree), profile_(profile), shape_(shape) {}

  void add() {
    if (tree_.shared_stacks_ != nullptr)
      tree_.own_stacks_ = *std::exchange(tree_.shared_stacks_, nullptr);
    label_frames();
    collect_rows();

    TreeRows& rows = tree_.rows_;
    const size_t rows_before = rows.size();
    append_column(rows.weights, rows_before, shape_.weights);
    append_column(rows.baseline, rows_before, shape_.baseline);
    append_column(rows.counts, rows_before, shape_.counts);
    rows.weights.resize(rows_before + rows_.size());
    rows.stacks.reserve(rows_before + rows_.size());
    if (changes_no_stack()) {
      tree_.shared_stacks_ = &profile_.stacks;
      for (const SourceRow& row : rows_) rows.stacks.push_back(stack_of(row));
    } else {
      map_stacks();
    }
  }

 private:
  StackId stack_of(SourceRow row) const { return profile_.tables[row.table].stacks[row.index]; }
  StackId root_of(SourceRow row) const {
    return roots_[profile_.tables[row.table].tracks[row.index]];
  }

  void append_column(LargeVector<Weight>& column, size_t rows_before,
                     std::optional<MetricId> metric) const {
    if (!metric && column.empty()) return;
    IdVector<TableId, const LargeVector<Weight>*> sources;
    for (const SampleTable& table : profile_.tables)
      sources.add(metric ? table.column(*metric) : nullptr);
    column.reserve(rows_before + rows_.size());
    column.resize(rows_before);
    for (const auto [table, index] : rows_) {
      column.push_back(sources[table] != nullptr ? (*sources[table])[index] : Weight());
    }
  }

  std::vector<FrameId> intern_labels(const FrameInfo& frame) {
    std::vector<Label> labels;
    shape_.label ? shape_.label(frame, labels) : label_plainly(frame, labels);
    std::vector<FrameId> ids;
    ids.reserve(labels.size());
    for (const Label& label : labels) ids.push_back(tree_.labels_.intern(label));
    return ids;
  }

  void label_frames() {
    for (const FrameId frame : ids_of(profile_.frames)) {
      const std::vector<FrameId> ids = intern_labels(describe(profile_, frame));
      frame_labels_.insert(frame_labels_.end(), ids.begin(), ids.end());
      label_starts_.push_back(static_cast<uint32_t>(frame_labels_.size()));
      // A repeated frame has no weight, so it need not keep the tree from sharing the stacks.
      if (labels_match_frames_ && ids.size() == 1 && tree_.labels_.size() == index_of(frame) &&
          profile_.frames.is_repeat(frame)) {
        tree_.labels_.repeat(ids.front());
      } else {
        labels_match_frames_ &= ids == std::vector{frame};
      }
    }
  }

  StackId group_stack(std::string_view name) {
    StackId stack = kEmptyStack;
    for (const FrameId label : intern_labels({.name = name, .kind = FrameKind::group})) {
      stack = tree_.own_stacks_.intern(stack, label);
    }
    return stack;
  }

  // `kNo` for a track that is left out.
  IdVector<TrackId, StackId> root_stacks() {
    IdVector<TrackId, StackId> roots;
    for (const TrackId track : ids_of(profile_.tracks)) {
      const std::optional<std::string> name = shape_.root ? shape_.root(track) : "";
      roots.add(!name ? kNo<StackId> : name->empty() ? kEmptyStack : group_stack(*name));
    }
    return roots;
  }

  void collect_rows() {
    roots_ = root_stacks();
    for (const TableId id : ids_of(profile_.tables)) {
      const SampleTable& table = profile_.tables[id];
      const auto has = [&](std::optional<MetricId> metric) {
        return metric && table.column(*metric) != nullptr;
      };
      if (!has(shape_.weights) && !has(shape_.baseline)) continue;
      rows_.reserve(rows_.size() + table.size());
      for (uint32_t row = 0; row < table.size(); ++row) {
        if (roots_[table.tracks[row]] != kNo<StackId>) rows_.push_back({id, row});
      }
    }
    const auto root_and_time = [this](SourceRow row) {
      return std::pair(root_of(row), profile_.tables[row.table].time_at(row.index));
    };
    if (!std::ranges::is_sorted(rows_, {}, root_and_time)) {
      std::ranges::stable_sort(rows_, {}, root_and_time);
    }
  }

  bool changes_no_stack() const {
    return labels_match_frames_ && !shape_.collapse_recursion && tree_.own_stacks_.size() == 1 &&
           std::none_of(rows_.begin(), rows_.end(),
                        [this](SourceRow row) { return stack_of(row) == kEmptyStack; });
  }

  void map_stacks() {
    StackTable& stacks = tree_.own_stacks_;
    StackId root = kEmptyStack;
    const auto step = [&](StackId stack, FrameId frame) {
      // A call tree's own row for the thread gives way to the root that was asked for.
      if (stack == root && root != kEmptyStack && profile_.frames[frame].kind == FrameKind::group)
        return stack;
      for (size_t i = label_starts_[index_of(frame)]; i < label_starts_[index_of(frame) + 1]; ++i) {
        const bool repeats = shape_.collapse_recursion && stacks.frame(stack) == frame_labels_[i];
        if (!repeats) stack = stacks.intern(stack, frame_labels_[i]);
      }
      return stack;
    };

    stacks.reserve(stacks.size() + profile_.stacks.size());
    StackMapper mapper(profile_.stacks);
    for (const SourceRow& row : rows_) {
      if (root_of(row) != root) mapper.restart(root = root_of(row));
      const StackId stack = mapper.map(stack_of(row), step);
      tree_.rows_.stacks.push_back(stack == kEmptyStack ? group_stack(kNoStackName) : stack);
    }
  }

  CallTree& tree_;
  const Profile& profile_;
  const TreeShape& shape_;
  std::vector<FrameId> frame_labels_;
  std::vector<uint32_t> label_starts_{0};  // of each frame, in `frame_labels_`
  bool labels_match_frames_ = true;
  IdVector<TrackId, StackId> roots_;
  LargeVector<SourceRow> rows_;
};

void CallTree::add(const Profile& profile, const TreeShape& shape) {
  Adder(*this, profile, shape).add();
}

CallTree::CallTree(const Profile& profile, const TreeShape& shape, bool is_reversed) {
  add(profile, shape);
  if (is_reversed) reverse();
  if (!shape.zoom.empty()) zoom(shape.zoom);
}

void CallTree::zoom(std::string_view path) {
  constexpr uint32_t kOffPath = UINT32_MAX;
  const std::vector<std::string_view> names = split(path, ";");
  const StackTable& tree = stacks();
  LargeIdVector<StackId, uint32_t> followed(tree.size());  // how many of the names a stack has
  for (const StackId stack : ids_of(tree)) {
    if (stack == kEmptyStack) continue;
    const uint32_t count = followed[stack] = followed[tree.parent(stack)];
    if (count >= names.size()) continue;
    const bool is_next = replace_all(labels_[tree.frame(stack)].name, ";", ":") == names[count];
    followed[stack] = is_next ? count + 1 : kOffPath;
  }
  const auto keep_followers = [&](auto& column) {
    size_t kept = 0;
    for (size_t row = 0; row < column.size(); ++row) {
      if (followed[rows_.stacks[row]] == names.size()) column[kept++] = column[row];
    }
    column.resize(kept);
  };
  for (auto* column : {&rows_.weights, &rows_.baseline, &rows_.counts}) keep_followers(*column);
  keep_followers(rows_.stacks);
  if (rows_.size() == 0) {
    throw UsageError(fmt::format(
        "--zoom: no stack starts with '{}'; `top --tree` shows the paths, with their roots", path));
  }
}

void CallTree::reverse() {
  StackReverser reverser(stacks());
  reverser.reverse(rows_.stacks);
  own_stacks_ = std::move(reverser).finish();
  shared_stacks_ = nullptr;
}

}  // namespace flamekit
