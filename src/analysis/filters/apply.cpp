#include "analysis/filters/apply.h"

#include <algorithm>

#include "analysis/filters/flow_filter.h"
#include "analysis/filters/row_selector.h"
#include "analysis/filters/stack_editor.h"
#include "analysis/filters/thread_pools.h"
#include "analysis/filters/whole_spans.h"
#include "analysis/span_tree.h"
#include "model/merge.h"

namespace flamekit {
namespace {

// Spans stay spans only if whole tracks go and no frame moves: otherwise they no longer nest.
bool breaks_spans(const Filters& filters) {
  Selection within_tracks = filters.select;
  within_tracks.threads.clear();
  within_tracks.processes.clear();
  return !within_tracks.is_empty() || filters.edit.moves_frames();
}

TimeRange window_of(const Profile& profile, const Interval& interval) {
  const TimeRange whole = *profile.time_range;
  const auto at = [&](Nanoseconds offset) {
    return static_cast<Nanoseconds>(std::min<Int128>(Int128{whole.first} + offset, whole.last));
  };
  return {at(interval.start), at(interval.end)};
}

// A stretch of self time counts for as much of it as lies in the window.
void clip(SampleTable& slices, TimeRange window) {
  for (size_t row = 0; row < slices.size(); ++row) {
    const Weight start(slices.times[row]);
    bool reaches_in = false;
    for (LargeVector<Weight>& column : slices.weights) {
      const Weight end = std::min(start + column[row], Weight(window.last));
      column[row] = std::max(end - std::max(start, Weight(window.first)), Weight());
      reaches_in = reaches_in || !column[row].is_zero();
    }
    if (reaches_in) slices.times[row] = std::max(slices.times[row], window.first);
  }
}

void prepare_spans(Profile& profile, const std::optional<Interval>& time, bool stay_whole) {
  for (SampleTable& table : profile.tables) {
    if (!has_timed_spans(table)) continue;
    if (!stay_whole) table = slices_of(profile.stacks, table);
    if (!time) continue;
    const TimeRange window = window_of(profile, *time);
    stay_whole ? weigh_within(profile.stacks, table, window) : clip(table, window);
  }
}

// Each row's new stack, or `kNo`.
LargeVector<StackId> edit_rows(const SampleTable& table, const RowSelector& selector,
                               StackEditor& editor) {
  LargeVector<StackId> stacks(table.size(), kNo<StackId>);
  LargeVector<uint32_t> kept;
  for (uint32_t row = 0; row < table.size(); ++row) {
    if (!selector.keeps(table, row)) continue;
    stacks[row] = editor.root_for(table.tags_at(row));
    kept.push_back(row);
  }
  const auto root_of = [&](uint32_t row) { return stacks[row]; };
  if (!std::ranges::is_sorted(kept, {}, root_of)) std::ranges::stable_sort(kept, {}, root_of);
  for (const uint32_t row : kept) {
    const StackId stack = editor.edit(table.stacks[row], stacks[row]);
    // An instant's leaf is its name.
    stacks[row] = stack == kEmptyStack && table.kind == RowKind::instants ? kNo<StackId> : stack;
  }
  return stacks;
}

// `stacks` has what `edit_rows` gave for each table, and grows with the tables.
void dissolve_spans(Profile& profile, std::vector<LargeVector<StackId>>& stacks,
                    StackEditor& editor) {
  for (size_t i = 0; i < stacks.size(); ++i) {
    SampleTable& table = profile.tables[id_at<TableId>(i)];
    if (!has_timed_spans(table)) continue;
    SampleTable rest = dissolve_hidden_spans(profile.stacks, table, stacks[i], editor);
    if (rest.size() == 0) continue;
    stacks.push_back(rest.stacks);
    profile.tables.add(std::move(rest));
  }
}

// `target` starts as a copy of `source`.
void drop_rows(const SampleTable& source, const RowSelector& selector, SampleTable& target) {
  LargeVector<uint32_t> kept;
  for (uint32_t row = 0; row < source.size(); ++row) {
    if (selector.keeps(source, row)) kept.push_back(row);
  }
  const auto thin_out = [&](auto& column) {
    if (column.empty()) return;
    for (size_t row = 0; row < kept.size(); ++row) column[row] = column[kept[row]];
    column.resize(kept.size());
  };
  for (LargeVector<Weight>& column : target.weights) thin_out(column);
  thin_out(target.stacks);
  thin_out(target.tracks);
  thin_out(target.times);
  thin_out(target.ends);
  thin_out(target.tags);
}

void rename_pools(Profile& profile) {
  const HashMap<StringId, std::string> pools = pool_names(profile);
  profile.tracks.edit_all([&](TrackId, Track& track) {
    const auto pool = pools.find(track.name);
    if (pool != pools.end()) track.name = profile.strings.intern(pool->second);
  });
}

}  // namespace

Profile apply_filters(Profile source, const Filters& filters, Needs needs) {
  const RowSelector selector(source, filters.select);
  FlowFilter flows(source);
  const bool spans_stay = needs.whole_spans || !breaks_spans(filters);
  prepare_spans(source, filters.select.time, spans_stay);
  std::erase_if(source.readings,
                [&](const CounterReading& reading) { return !selector.keeps(reading); });

  ProfileBuilder target(needs);
  StackEditor editor(source, filters.edit, target);
  std::vector<LargeVector<StackId>> stacks;
  for (const SampleTable& table : source.tables)
    stacks.push_back(edit_rows(table, selector, editor));
  if (filters.edit.moves_frames()) dissolve_spans(source, stacks, editor);
  flows.edit(source.flows, selector, editor, spans_stay);
  if (filters.edit.merge_pools) rename_pools(source);
  if (filters.select.time) source.time_range = window_of(source, *filters.select.time);

  ProfileCopier copier(target, source, ProfileCopier::Frames::left_out);
  copier.copy_rows([&](const SampleTable& table, size_t row) {
    return stacks[static_cast<size_t>(&table - &*source.tables.begin())][row];
  });
  copier.copy_counters();
  copier.copy_flows(&FlowEnd::stack);
  return std::move(target).finish();
}

Profile filtered_copy(const Profile& source, const Filters& filters) {
  if (!filters.edit.is_empty() || filters.select.time)
    return apply_filters(Profile(source), filters, {.locations = true, .symbols = true});
  const RowSelector selector(source, filters.select);
  Profile kept(source);
  for (const TableId id : ids_of(source.tables))
    drop_rows(source.tables[id], selector, kept.tables[id]);
  return kept;
}

}  // namespace flamekit
