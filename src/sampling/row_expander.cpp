#include "sampling/row_expander.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "model/heap_metrics.h"
#include "sampling/event_metrics.h"
#include "sampling/waits/wait_expander.h"

namespace flamekit::sampling {

RowExpander::RowExpander(ProfileBuilder& target, const Profile& tracks, const WaitMarks& marks,
                         FrameExpansions frames)
    : target_(target),
      raw_tracks_(tracks),
      marks_(marks),
      frames_(std::move(frames)),
      tracks_(tracks.tracks.size(), kNo<TrackId>) {
  target.set_default_root(tracks.default_root);
}

void RowExpander::add_metrics(const RawKinds& kinds, const EventNames& names,
                              const Options& options) {
  routes_ = IdVector<TableId, Route>(index_of(table_of(id_at<EventId>(kinds.events.size()))));
  EventMetrics metrics(target_, options);
  for (const EventId event : ids_of(kinds.events)) {
    const auto [has_samples, has_periods] = kinds.events[event];
    if (!has_samples) continue;
    routes_[table_of(event)] = {metrics.table_of_samples(names[event], has_periods),
                                has_periods ? std::vector<size_t>{0, 1} : std::vector<size_t>{1}};
  }
  if (kinds.heap != HeapMode::none) add_heap_metrics(kinds.heap);
  if (!kinds.has_durations) return;
  const MetricId wall = target_.metric(kWallMetric, units::kNanoseconds);
  const MetricId off_cpu = target_.metric(kOffCpuMetric, units::kNanoseconds);
  routes_[kTimeTable] = {target_.table({wall, off_cpu}), {0}};
  wakers_table_ = target_.table({target_.metric(kOffWakeMetric, units::kNanoseconds)});
  if (options.prefers_wall_time) target_.set_default_metric(wall);
}

void RowExpander::add_heap_metrics(HeapMode heap) {
  const auto route = [this](const std::vector<MetricId>& metrics) {
    std::vector<size_t> columns(metrics.size());
    std::iota(columns.begin(), columns.end(), 0);
    return Route{target_.table(metrics, RowKind::allocations), std::move(columns)};
  };
  std::vector<MetricId> metrics =
      heap_metrics(target_, {heap_measure::kAllocated, heap_measure::kLive, heap_measure::kPeak});
  if (heap == HeapMode::sampled) {
    metrics.push_back(target_.metric(units::kSamples, units::kSamples));
    target_.set_sample_count(metrics.front(), metrics.back());
    target_.set_sample_count(metrics.back(), metrics.back());
  }
  routes_[kHeapTable] = route(metrics);
  metrics.clear();
  for (const std::string_view name : kMappingMetrics) metrics.push_back(heap_bytes(target_, name));
  routes_[kMappingTable] = route(metrics);
}

std::vector<std::pair<TableId, size_t>> RowExpander::sources_of_default_metric() const {
  const Profile& profile = target_.profile();
  std::vector<std::pair<TableId, size_t>> sources;
  for (const TableId raw : ids_of(routes_)) {
    const auto& [table, raw_columns] = routes_[raw];
    for (size_t i = 0; i < raw_columns.size(); ++i) {
      if (profile.tables[table].metrics[i] == profile.default_metric)
        sources.emplace_back(raw, raw_columns[i]);
    }
  }
  return sources;
}

TrackId RowExpander::track(TrackId raw_track) {
  TrackId& known = tracks_[raw_track];
  if (known == kNo<TrackId>) known = target_.thread(describe(raw_tracks_, raw_track));
  return known;
}

// C++'s and Rust's ways to `malloc`. They would have all the self cost, and say nothing.
StackId RowExpander::without_allocator(StackId stack) const {
  constexpr std::string_view kWays[] = {
      "new_allocator",     "_ZNSa",          "_ZNSt16allocator_traits",
      "__libcpp_allocate", "__rust_",        "__rdl_",
      "5alloc5alloc",      "alloc..alloc..", "raw_vec"};
  const Profile& profile = target_.profile();
  for (; stack != kEmptyStack; stack = profile.stacks.parent(stack)) {
    const std::string_view symbol = profile.symbol_of(profile.stacks.frame(stack));
    const auto is_in_symbol = [symbol](std::string_view part) { return contains(symbol, part); };
    if (!starts_with_any(symbol, {"_Znw", "_Zna", "operator new"}) &&
        std::ranges::none_of(kWays, is_in_symbol)) {
      break;
    }
  }
  return stack;
}

void RowExpander::expand(const RawRows& raw, const RowVisitor& visit, bool adds_flows) {
  StackExpander stacks(target_, raw.stacks, frames_);
  for (const TableId id : ids_of(raw.tables)) {
    const SampleTable& table = raw.tables[id];
    if (id == kTimeTable || table.size() == 0) continue;
    const Route& route = routes_[id];
    std::vector<Weight> weights(route.raw_columns.size());
    for (size_t row = 0; row < table.size(); ++row) {
      for (size_t i = 0; i < weights.size(); ++i)
        weights[i] = table.weights[route.raw_columns[i]][row];
      const StackId stack = stacks.expand(table.stacks[row]);
      visit(route.table,
            {table.has_ends() ? without_allocator(stack) : stack, track(table.tracks[row]),
             table.time_at(row), table.end_at(row)},
            weights);
    }
  }
  expand_times(raw, visit, adds_flows);
}

void RowExpander::expand_times(const RawRows& raw, const RowVisitor& visit, bool adds_flows) {
  WaitExpander stretches(target_, raw.stacks, frames_, marks_);
  const SampleTable& table = raw.tables[kTimeTable];
  for (size_t row = 0; row < table.size(); ++row) {
    const ExpandedStretch& stretch = stretches.expand(table.stacks[row]);
    const Weight duration = table.weights.front()[row];
    Sample sample{stretch.stack, track(table.tracks[row]), table.time_at(row), kNoTime,
                  stretch.tags};
    const Weight weights[] = {duration, stretch.is_wait() ? duration : Weight()};
    visit(routes_[kTimeTable].table, sample, weights);
    if (!stretch.is_wait()) continue;
    sample.stack = stretch.with_waker;
    visit(wakers_table_, sample, {&duration, 1});
    if (!adds_flows || stretch.raw_waker == TrackId{} || sample.time == kNoTime) continue;
    const Nanoseconds end = sample.time + duration.to_integer().value_or(0);
    const size_t next = row + 1;
    if (next < table.size() && table.times[next] == end && table.stacks[next] == table.stacks[row])
      continue;  // the wait goes on
    target_.add_flow("wakes", {track(stretch.raw_waker), kEmptyStack, end},
                     {sample.track, kEmptyStack, end});
  }
}

void RowExpander::add(const RawRows& raw) {
  const auto add_row = [this](TableId table, const Sample& sample,
                              std::span<const Weight> weights) {
    target_.add(table, sample, weights);
  };
  expand(raw, add_row, /*adds_flows=*/true);
  target_.note(raw.details - Details{Detail::lifetimes});
  if (raw.time_range) {
    target_.cover_time(raw.time_range->first);
    target_.cover_time(raw.time_range->last);
  }
}

}  // namespace flamekit::sampling
