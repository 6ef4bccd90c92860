#include "analysis/timeline.h"

#include <algorithm>

#include "analysis/lanes.h"
#include "analysis/left_heavy.h"
#include "analysis/sample_times.h"
#include "analysis/span_tree.h"
#include "analysis/stack_steps.h"

namespace flamekit {
namespace {

using Source = Timeline::Source;

std::vector<const SampleTable*> tables_with(const Profile& profile, MetricId metric) {
  std::vector<const SampleTable*> tables;
  for (const SampleTable& table : profile.tables) {
    if (table.column(metric) != nullptr && table.size() > 0) tables.push_back(&table);
  }
  return tables;
}

Source choose_source(const Profile& profile, MetricId id) {
  if (!is_timed(profile, id)) return Source::synthetic;
  const std::vector<const SampleTable*> tables = tables_with(profile, id);
  const auto is_sampled = [](const SampleTable* table) { return table->kind == RowKind::samples; };
  const auto is_allocated = [](const SampleTable* table) {
    return table->kind == RowKind::allocations;
  };
  const Metric& metric = profile.metrics[id];
  if (std::ranges::any_of(tables, is_allocated)) return Source::synthetic;
  if (std::ranges::none_of(tables, is_sampled)) return Source::spans;
  if (metric.unit == units::kNanoseconds) return Source::timed_weights;
  // The time between allocations says nothing about their size.
  return metric.unit == units::kBytes ? Source::synthetic : Source::timed_counts;
}

// Extends a lane with samples in time order. Frames that one shares with the next stay open.
class SampleJoiner {
 public:
  SampleJoiner(const StackTable& stacks, Lane& lane) : stacks_(stacks), spans_(lane.spans) {}

  void add(const TimelineSample& sample, TagSetId tags) {
    if (!open_.empty() && (sample.start != now_ || tags != spans_[open_.front()].tags)) {
      close_down_to(0);
    }
    now_ = sample.start;

    stacks_.copy_frames(sample.stack, frames_);
    size_t shared = 0;
    while (shared < std::min(open_.size(), frames_.size()) &&
           spans_[open_[shared]].frame == frames_[shared]) {
      ++shared;
    }
    close_down_to(shared);
    for (auto depth = static_cast<uint32_t>(shared); depth < frames_.size(); ++depth) {
      open_.push_back(spans_.size());
      spans_.push_back({now_, now_, frames_[depth], depth == 0 ? tags : kNoTags, depth});
    }
    now_ = sample.end;
  }

  void finish() { close_down_to(0); }

 private:
  void close_down_to(size_t depth) {
    for (; open_.size() > depth; open_.pop_back()) spans_[open_.back()].end = now_;
  }

  const StackTable& stacks_;
  std::vector<TimelineSpan>& spans_;
  std::vector<size_t> open_;
  std::vector<FrameId> frames_;
  Nanoseconds now_ = 0;
};

// Samples never come quite on time. Closing up a gap that is shorter than a sample keeps the spans
// whole and the weights exact, and moves nothing by more than that.
std::vector<TimelineSample> close_up(const std::vector<TimedSample>& series,
                                     const SampleTable& table) {
  std::vector<TimelineSample> placed;
  placed.reserve(series.size());
  for (const auto& [row, time, duration] : series) {
    const bool follows =
        !placed.empty() && Weight(time) - Weight(placed.back().end) < Weight(duration);
    const Nanoseconds start = follows ? placed.back().end : time;
    placed.push_back({start, later_by(start, duration), table.stacks[row]});
  }
  return placed;
}

bool make_more_spans_than(size_t most, const StackTable& stacks, const SampleTable& table,
                          const std::vector<uint32_t>& rows) {
  if (most == SIZE_MAX) return false;
  size_t spans = 0;
  StackId before = kEmptyStack;
  for (auto row = rows.begin(); row != rows.end() && spans <= most; ++row) {
    spans += count_new_frames(stacks, before, table.stacks[*row]);
    before = table.stacks[*row];
  }
  return spans > most;
}

void add_series(const Profile& profile, const SampleTable& table,
                const std::vector<TimedSample>& series, bool stay_samples, Lane& lane) {
  const std::vector<TimelineSample> placed = close_up(series, table);
  if (stay_samples) {
    lane.samples.insert(lane.samples.end(), placed.begin(), placed.end());
    return;
  }
  SampleJoiner joiner(profile.stacks, lane);
  for (size_t i = 0; i < placed.size(); ++i) joiner.add(placed[i], table.tags_at(series[i].row));
  joiner.finish();
}

void add_samples(const Profile& profile, const SampleTable& table, MetricId metric,
                 size_t most_spans, Lanes& lanes) {
  Timeline& timeline = lanes.timeline();
  const bool weighs_time = timeline.source == Source::timed_weights;
  const Nanoseconds interval = weighs_time ? 0 : sampling_interval(profile, table);
  const LargeVector<Weight>& weights = *table.column(metric);
  const bool counts_samples = profile.metrics[metric].unit == units::kSamples;
  const auto duration_of = [&](Weight weight) {
    if (weighs_time) return as_duration(weight, timeline.lost);
    if (counts_samples) return as_duration(weight.times(interval).value_or(weight), timeline.lost);
    return weight.is_zero() ? 0 : interval;
  };

  const std::vector<uint32_t> rows = rows_by_track_and_time(table);
  const bool stay_samples = make_more_spans_than(most_spans, profile.stacks, table, rows);
  if (stay_samples) timeline.lost.add(Detail::tags);
  for (auto row = rows.begin(); row != rows.end();) {
    const TrackId track = table.tracks[*row];
    std::vector<TimedSample> samples;
    for (; row != rows.end() && table.tracks[*row] == track; ++row) {
      const Nanoseconds duration = duration_of(weights[*row]);
      if (duration != 0) samples.push_back({*row, table.times[*row], duration});
    }
    if (samples.empty()) lanes.first(track);
    // A guessed interval is no proof that one thread ran twice at once.
    const bool may_be_parallel = weighs_time || profile.tracks[track].tid <= 0;
    for (const auto& series : deal_out(std::move(samples), may_be_parallel)) {
      add_series(profile, table, series, stay_samples, lanes.free_from(track, series.front().time));
    }
  }
}

// A row adds one frame to its parent's stack, unless roots were put under the stacks.
void add_spans(const Profile& profile, const SampleTable& table, Lanes& lanes) {
  const LargeVector<uint32_t> parents = find_parent_rows(profile.stacks, table);
  LargeVector<uint32_t> depths_inside(table.size());
  std::vector<FrameId> added;
  Lane* lane = nullptr;
  for (uint32_t row = 0; row < table.size(); ++row) {
    const uint32_t parent = parents[row];
    const bool is_root = parent == kNoParentRow;
    if (is_root) lane = &lanes.free_from(table.tracks[row], table.times[row]);

    const StackId base = is_root ? kEmptyStack : table.stacks[parent];
    for (StackId stack = table.stacks[row]; stack != base; stack = profile.stacks.parent(stack)) {
      added.push_back(profile.stacks.frame(stack));
    }
    uint32_t depth = is_root ? 0 : depths_inside[parent];
    for (; !added.empty(); added.pop_back()) {
      lane->spans.push_back({table.times[row], table.ends[row], added.back(),
                             added.size() == 1 ? table.tags_at(row) : kNoTags, depth++});
    }
    depths_inside[row] = depth;
  }
}

void add_instants(const Profile& profile, const SampleTable& table, Lanes& lanes) {
  for (size_t row = 0; row < table.size(); ++row) {
    if (table.time_at(row) == kNoTime) continue;
    lanes.first(table.tracks[row])
        .instants.push_back(
            {table.times[row], profile.stacks.frame(table.stacks[row]), table.tags_at(row)});
  }
}

void add_recorded_events(const Profile& profile, MetricId metric, size_t most_spans_of_samples,
                         Lanes& lanes) {
  Timeline& timeline = lanes.timeline();
  for (const SampleTable& table : profile.tables) {
    const bool has_metric = table.column(metric) != nullptr;
    if (table.kind == RowKind::instants) {
      add_instants(profile, table, lanes);
    } else if (table.kind == RowKind::spans && (has_metric || timeline.source == Source::spans)) {
      add_spans(profile, table, lanes);
    } else if (has_metric) {
      add_samples(profile, table, metric, most_spans_of_samples, lanes);
      continue;
    } else {
      continue;
    }
    timeline.metrics.insert(timeline.metrics.end(), table.metrics.begin(), table.metrics.end());
  }
  for (const Counter& counter : profile.counters) lanes.first(counter.track);
  for (const Flow& flow : profile.flows) {
    lanes.first(flow.source.track);
    lanes.first(flow.target.track);
  }
  for (Lane& lane : timeline.lanes)
    std::ranges::stable_sort(lane.instants, {}, &TimelineInstant::time);
}

}  // namespace

bool is_timed(const Profile& profile, MetricId metric) {
  return std::ranges::all_of(tables_with(profile, metric), [](const SampleTable* table) {
    return !table->times.empty() && std::ranges::find(table->times, kNoTime) == table->times.end();
  });
}

Timeline make_timeline(const Profile& profile, MetricId metric, size_t most_spans_of_samples) {
  Timeline timeline{.source = choose_source(profile, metric), .metrics = {metric}};
  Lanes lanes(profile, timeline);
  if (timeline.source == Source::synthetic) {
    lay_out_left_heavy(profile, metric, lanes);
    timeline.lost =
        timeline.lost + Details{Detail::times, Detail::tags, Detail::counters, Detail::flows};
  } else {
    add_recorded_events(profile, metric, most_spans_of_samples, lanes);
  }
  lanes.assign_ids();
  return timeline;
}

}  // namespace flamekit
