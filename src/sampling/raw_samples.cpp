#include "sampling/raw_samples.h"

#include <algorithm>

namespace flamekit::sampling {

RawSamples::Rows::Rows(Needs needs) : builder(needs) {
  builder.table({builder.metric("on the CPU", units::kNanoseconds)});
  builder.table({builder.metric("off the CPU", units::kNanoseconds)});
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

void RawSamples::store(const LocatedSample& sample, std::span<const FrameId> leaf_first) {
  const auto [event, track, time, period] = sample;
  ProfileBuilder& rows = rows_->builder;
  while (rows.profile().tables.size() <= index_of(table_of(event))) {
    const std::string number = std::to_string(rows.profile().tables.size());
    rows.table({rows.metric("periods " + number, units::kEvents),
                rows.metric("samples " + number, units::kSamples)});
  }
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

void RawSamples::add_time(const Sample& sample, Nanoseconds duration, bool is_on_cpu) {
  batches_.drain();
  ++added_;
  kinds_.has_durations = true;
  const auto [copy, is_new] = rows_->copies_of_kept.try_emplace(sample.stack);
  if (is_new) {
    std::vector<FrameId> root_first;
    kept_.copy_frames(sample.stack, root_first);
    copy.value() = rows_->builder.stack(root_first);
  }
  rows_->builder.add(is_on_cpu ? kOnCpuTable : kOffCpuTable,
                     {copy->second, sample.track, sample.time}, Weight(duration));
}

RawRows RawSamples::take() {
  batches_.drain();
  RawRows taken = std::move(rows_->builder).finish();
  rows_.emplace(needs_);
  added_ = 0;
  return taken;
}

}  // namespace flamekit::sampling
