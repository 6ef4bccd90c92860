#include "analysis/filters/whole_spans.h"

#include <algorithm>

#include "analysis/span_tree.h"

namespace flamekit {

void weigh_within(const StackTable& stacks, SampleTable& spans, TimeRange window) {
  const LargeVector<uint32_t> parents = find_parent_rows(stacks, spans);
  LargeVector<Weight> selves(spans.size());
  for (size_t row = 0; row < spans.size(); ++row) {
    const Weight start(std::max(spans.times[row], window.first));
    selves[row] = std::max(Weight(std::min(spans.ends[row], window.last)) - start, Weight());
    if (parents[row] != kNoParentRow) selves[parents[row]] -= selves[row];
  }
  for (LargeVector<Weight>& column : spans.weights) {
    for (size_t row = 0; row < spans.size(); ++row) {
      if (!column[row].is_zero()) column[row] = selves[row];
    }
  }
}

SampleTable dissolve_hidden_spans(const StackTable& stacks, SampleTable& spans,
                                  LargeVector<StackId>& edited, StackEditor& editor) {
  SampleTable rest{.metrics = spans.metrics};
  rest.weights.resize(spans.weights.size());
  const LargeVector<uint32_t> parents = find_parent_rows(stacks, spans);
  // From the last row up, so that weight passes through any number of hidden spans.
  for (size_t row = spans.size(); row-- > 0;) {
    const StackId stack = edited[row];
    if (stack == kNo<StackId> || spans.stacks[row] == kEmptyStack) continue;
    const StackId root = editor.root_for(spans.tags_at(row));
    if (stack != root && editor.edit(stacks.parent(spans.stacks[row]), root) != stack) continue;

    edited[row] = kNo<StackId>;
    const bool has_heir = parents[row] != kNoParentRow && edited[parents[row]] == stack;
    for (size_t i = 0; i < spans.weights.size(); ++i) {
      const Weight weight = spans.weights[i][row];
      (has_heir ? spans.weights[i][parents[row]] : rest.weights[i].emplace_back()) += weight;
    }
    if (has_heir) continue;
    rest.stacks.push_back(stack);
    rest.tracks.push_back(spans.tracks[row]);
    rest.times.push_back(spans.times[row]);
    if (!spans.tags.empty()) rest.tags.push_back(spans.tags[row]);
  }
  return rest;
}

}  // namespace flamekit
