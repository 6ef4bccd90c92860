#include "sampling/raw_samples.h"

#include <algorithm>

#include "model/heap_metrics.h"

namespace flamekit::sampling {
namespace {

// Only their places tell the columns apart.
void add_raw_table(ProfileBuilder& rows, size_t columns, RowKind kind = RowKind::samples) {
  std::vector<MetricId> metrics;
  while (metrics.size() < columns)
    metrics.push_back(rows.metric(std::to_string(rows.profile().metrics.size()), units::kCount));
  rows.table(metrics, kind);
}

}  // namespace

RawSamples::Rows::Rows(Needs needs) : builder(needs) {
  add_raw_table(builder, 1);
  add_raw_table(builder, HeapWeights().size(), RowKind::allocations);
  add_raw_table(builder, std::size(kMappingMetrics), RowKind::allocations);
}

RawSamples::RawSamples(Needs needs, unsigned threads)
    : needs_{.timeline = needs.timeline},
      rows_(std::in_place, needs_),
      batches_(std::bind_front(&RawSamples::store, this), threads) {}

template <class Intern>
StackId RawSamples::intern(std::span<const FrameId> leaf_first, TrackId track,
                           LastPaths& last_paths, Intern child_of) {
  auto& last_path = last_paths[index_of(track) % last_paths.size()];
  auto next = leaf_first.rbegin();
  size_t shared = 0;
  for (; next != leaf_first.rend() && shared < last_path.size(); ++next, ++shared) {
    if (last_path[shared].first != *next) break;
  }
  last_path.resize(shared);
  StackId top = shared == 0 ? kEmptyStack : last_path.back().second;
  for (; next != leaf_first.rend(); ++next) {
    top = child_of(top, *next);
    last_path.emplace_back(*next, top);
  }
  return top;
}

StackId RawSamples::stack(std::span<const FrameId> leaf_first, TrackId track) {
  return intern(leaf_first, track, last_kept_paths_,
                [this](StackId parent, FrameId frame) { return kept_.intern(parent, frame); });
}

StackId RawSamples::stack(StackId lower, StackId upper) {
  if (upper == kEmptyStack) return lower;
  const auto [joined, is_new] = joined_.try_emplace({lower, upper}, lower);
  if (is_new) {
    std::vector<FrameId> root_first;
    kept_.copy_frames(upper, root_first);
    for (const FrameId location : root_first) joined.value() = stack(joined->second, location);
  }
  return joined->second;
}

void RawSamples::store(const LocatedSample& sample, std::span<const FrameId> leaf_first) {
  const auto [event, track, time, period] = sample;
  ProfileBuilder& rows = rows_->builder;
  while (rows.profile().tables.size() <= index_of(table_of(event))) add_raw_table(rows, 2);
  while (kinds_.events.size() <= index_of(event)) kinds_.events.add({});
  kinds_.events[event].has_samples = true;
  if (period != 0) kinds_.events[event].has_periods = true;

  const StackId stack =
      intern(leaf_first, track, rows_->last_paths,
             [&rows](StackId parent, FrameId frame) { return rows.stack(parent, frame); });
  const Weight weights[] = {Weight(static_cast<int64_t>(std::min<uint64_t>(period, INT64_MAX))),
                            Weight(1)};
  rows.add(table_of(event), {stack, track, time}, weights);
}

void RawSamples::add_time(const Sample& sample, Nanoseconds duration) {
  constexpr Nanoseconds kShortestPiece = 50'000'000;
  constexpr Nanoseconds kPieceForEachTrack = 2'000'000;
  last_track_ = std::max(last_track_, sample.track);
  const Nanoseconds piece =
      needs_.timeline ? std::max(kShortestPiece, kPieceForEachTrack * index_of(last_track_))
                      : duration;
  // A damaged time would make any number of them.
  constexpr Nanoseconds kMostPieces = 1000;
  const Nanoseconds length = std::max(piece, duration / kMostPieces);
  for (Sample row = sample; duration > 0; duration -= length, row.time += length) {
    const Weight weight(std::min(duration, length));
    add_row(kTimeTable, row, {&weight, 1});
    if (duration <= length) break;
  }
  kinds_.has_durations = true;
}

void RawSamples::add_row(TableId table, Sample sample, std::span<const Weight> weights) {
  batches_.drain();
  ++added_;
  const auto [copy, is_new] = rows_->copies_of_kept.try_emplace(sample.stack);
  if (is_new) {
    std::vector<FrameId> root_first;
    kept_.copy_frames(sample.stack, root_first);
    copy.value() = rows_->builder.stack(root_first);
  }
  sample.stack = copy->second;
  rows_->builder.add(table, sample, weights);
}

RawRows RawSamples::take() {
  batches_.drain();
  RawRows taken = std::move(rows_->builder).finish();
  rows_.emplace(needs_);
  added_ = 0;
  return taken;
}

}  // namespace flamekit::sampling
