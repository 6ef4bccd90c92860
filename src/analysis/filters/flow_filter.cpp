#include "analysis/filters/flow_filter.h"

namespace flamekit {

FlowFilter::FlowFilter(const Profile& source) : holders_(2 * source.flows.size()) {
  if (source.flows.empty()) return;
  const FlowEndIndex ends(source);
  for (const SampleTable& table : source.tables) {
    if (table.kind != RowKind::spans && table.kind != RowKind::instants) continue;
    for (size_t row = 0; row < table.times.size(); ++row) {
      const StackId stack = table.stacks[row];
      const Nanoseconds start = table.times[row];
      for (const auto& end : ends.within(table.tracks[row], source.stacks.frame(stack), start,
                                         table.has_ends() ? table.ends[row] : start)) {
        if (end.stack == stack) holders_[end.id] = {table.kind, table.tags_at(row)};
      }
    }
  }
}

void FlowFilter::edit(std::span<Flow> flows, const RowSelector& selector, StackEditor& editor,
                      bool spans_stay) const {
  SampleTable as_row;
  const auto new_stack = [&](const FlowEnd& end, const Holder& holder) {
    as_row.stacks = {end.stack};
    as_row.tracks = {end.track};
    as_row.times = {end.time};
    as_row.tags = {holder.tags};
    if (!selector.keeps(as_row, 0)) return kNo<StackId>;

    const StackId stack = editor.edit(end.stack, editor.root_for(holder.tags));
    const bool stays_bound = spans_stay || holder.kind == RowKind::instants;
    return stack == kNo<StackId> || stays_bound ? stack : kEmptyStack;
  };
  for (size_t i = 0; i < flows.size(); ++i) {
    flows[i].source.stack = new_stack(flows[i].source, holders_[source_of_flow(i)]);
    flows[i].target.stack = new_stack(flows[i].target, holders_[target_of_flow(i)]);
  }
}

}  // namespace flamekit
