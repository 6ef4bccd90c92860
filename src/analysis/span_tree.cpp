#include "analysis/span_tree.h"

namespace flamekit {
namespace {

bool is_below(const StackTable& stacks, StackId stack, StackId ancestor) {
  if (stack == ancestor) return false;
  while (stack > ancestor) stack = stacks.parent(stack);
  return stack == ancestor;
}

class Slicer {
 public:
  explicit Slicer(const SampleTable& spans) : spans_(spans) {
    slices_.metrics = spans.metrics;
    slices_.weights.resize(spans.weights.size());
    // A slice ends at each edge of a span. Growing would hold each column twice for a moment.
    const size_t most = 2 * spans.size();
    for (LargeVector<Weight>& column : slices_.weights) column.reserve(most);
    slices_.stacks.reserve(most);
    slices_.tracks.reserve(most);
    slices_.times.reserve(most);
  }

  SampleTable slice(const LargeVector<uint32_t>& parents) && {
    for (uint32_t row = 0; row < spans_.size(); ++row) {
      close_down_to(parents[row]);
      advance_to(spans_.times[row]);
      open_.push_back(row);
    }
    close_down_to(kNoParentRow);
    return std::move(slices_);
  }

 private:
  void close_down_to(uint32_t parent) {
    for (; !open_.empty() && open_.back() != parent; open_.pop_back()) {
      advance_to(spans_.ends[open_.back()]);
    }
  }

  // The time that passes belongs to the innermost open span.
  void advance_to(Nanoseconds time) {
    if (!open_.empty() && time > now_) add_slice(open_.back(), Weight(time) - Weight(now_));
    now_ = time;
  }

  void add_slice(uint32_t row, Weight duration) {
    slices_.stacks.push_back(spans_.stacks[row]);
    slices_.tracks.push_back(spans_.tracks[row]);
    slices_.times.push_back(now_);
    if (!spans_.tags.empty()) slices_.tags.push_back(spans_.tags[row]);
    for (size_t i = 0; i < spans_.weights.size(); ++i) {
      slices_.weights[i].push_back(spans_.weights[i][row].is_zero() ? Weight() : duration);
    }
  }

  const SampleTable& spans_;
  SampleTable slices_;
  std::vector<uint32_t> open_;
  Nanoseconds now_ = 0;
};

}  // namespace

LargeVector<uint32_t> find_parent_rows(const StackTable& stacks, const SampleTable& spans) {
  LargeVector<uint32_t> parents(spans.size());
  uint32_t open = kNoParentRow;
  for (uint32_t row = 0; row < spans.size(); ++row) {
    const auto encloses = [&](uint32_t outer) {
      return spans.tracks[outer] == spans.tracks[row] && spans.times[outer] <= spans.times[row] &&
             spans.ends[row] <= spans.ends[outer] &&
             is_below(stacks, spans.stacks[row], spans.stacks[outer]);
    };
    while (open != kNoParentRow && !encloses(open)) open = parents[open];
    parents[row] = open;
    open = row;
  }
  return parents;
}

SampleTable slices_of(const StackTable& stacks, const SampleTable& spans) {
  return Slicer(spans).slice(find_parent_rows(stacks, spans));
}

void slice_spans(Profile& profile) {
  for (SampleTable& table : profile.tables) {
    if (!has_timed_spans(table)) continue;
    table = slices_of(profile.stacks, table);
  }
}

}  // namespace flamekit
