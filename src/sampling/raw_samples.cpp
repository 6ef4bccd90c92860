#include "sampling/raw_samples.h"

#include <algorithm>

#include "sampling/event_metrics.h"

namespace flamekit::sampling {

// From a row of locations to a sample of the final profile.
class RawSamples::RowExpander {
 public:
  RowExpander(ProfileBuilder& profile, const StackTable& stacks, const FrameExpansions& frames,
              BorrowedStacks& borrowed)
      : profile_(profile),
        stacks_(stacks),
        frames_(frames),
        expander_(profile, stacks_, frames),
        borrowed_(borrowed) {}

  Sample expand(const SampleTable& table, size_t row) {
    Sample sample{table.stacks[row], table.tracks[row], table.time_at(row)};
    sample.stack = expand_stack(sample);
    return sample;
  }

 private:
  StackId expand_stack(const Sample& sample) {
    const Track& track = profile_.profile().tracks[sample.track];
    const TaskIds thread{static_cast<int32_t>(track.pid), static_cast<int32_t>(track.tid)};
    if (!borrowed_.has_stacks_of(thread)) return expander_.expand(sample.stack);
    stacks_.copy_frames(sample.stack, locations_);
    std::ranges::reverse(locations_);
    if (!borrowed_.complete(thread, sample.time, locations_)) return expander_.expand(sample.stack);
    StackId stack = kEmptyStack;
    for (auto location = locations_.rbegin(); location != locations_.rend(); ++location) {
      for (const FrameId frame : frames_[*location]) stack = profile_.stack(stack, frame);
    }
    return stack;
  }

  ProfileBuilder& profile_;
  const StackTable& stacks_;
  const FrameExpansions& frames_;
  StackExpander expander_;
  BorrowedStacks& borrowed_;
  std::vector<FrameId> locations_;
};

RawSamples::RawSamples(Needs needs, unsigned threads)
    : raw_({.timeline = needs.timeline}),
      on_cpu_table_(raw_.table({raw_.metric("on the CPU", units::kNanoseconds)})),
      off_cpu_table_(raw_.table({raw_.metric("off the CPU", units::kNanoseconds)})),
      batches_(std::bind_front(&RawSamples::store, this), threads) {}

StackId RawSamples::stack(std::span<const FrameId> leaf_first, TrackId track) {
  batches_.drain();
  return intern(leaf_first, track);
}

StackId RawSamples::intern(std::span<const FrameId> leaf_first, TrackId track) {
  Path& last_path = last_paths_[index_of(track) % last_paths_.size()];
  auto next = leaf_first.rbegin();
  size_t shared = 0;
  for (; next != leaf_first.rend() && shared < last_path.size(); ++next, ++shared) {
    if (last_path[shared].first != *next) break;
  }
  last_path.resize(shared);
  StackId top = shared == 0 ? kEmptyStack : last_path.back().second;
  for (; next != leaf_first.rend(); ++next) {
    top = raw_.stack(top, *next);
    last_path.emplace_back(*next, top);
  }
  return top;
}

void RawSamples::store(const LocatedSample& sample, std::span<const FrameId> leaf_first) {
  const auto [event, track, time, period] = sample;
  while (event_tables_.size() <= index_of(event)) {
    const std::string number = std::to_string(event_tables_.size());
    event_tables_.push_back(raw_.table({raw_.metric("event " + number, units::kEvents),
                                        raw_.metric("samples " + number, units::kSamples)}));
  }
  const Weight weights[] = {Weight(static_cast<int64_t>(std::min<uint64_t>(period, INT64_MAX))),
                            Weight(1)};
  raw_.add(event_tables_[index_of(event)], {intern(leaf_first, track), track, time}, weights);
}

void RawSamples::add_time(const Sample& sample, Nanoseconds duration, bool is_on_cpu) {
  batches_.drain();
  raw_.add(is_on_cpu ? on_cpu_table_ : off_cpu_table_, sample, Weight(duration));
}

void RawSamples::move_to(ProfileBuilder& profile, const Options& options,
                         const IdVector<EventId, std::string>& event_names,
                         const FrameExpansions& frames, BorrowedStacks& borrowed) && {
  batches_.drain();
  const Profile raw = std::move(raw_).finish();
  RowExpander rows(profile, raw.stacks, frames, borrowed);
  EventMetrics metrics(profile, options);
  for (size_t index = 0; index < event_tables_.size(); ++index) {
    const SampleTable& table = raw.tables[event_tables_[index]];
    const std::string& name = event_names[id_at<EventId>(index)];
    const bool has_periods = !raw.total(table.metrics.front()).is_zero();
    for (size_t row = 0; row < table.size(); ++row) {
      metrics.add_samples(name, rows.expand(table, row), table.weights[1][row],
                          has_periods ? std::optional(table.weights[0][row]) : std::nullopt);
    }
  }
  copy_times(raw, profile, rows);
  profile.note(raw.details);
  if (raw.time_range) {
    profile.cover_time(raw.time_range->first);
    profile.cover_time(raw.time_range->last);
  }
}

void RawSamples::copy_times(const Profile& raw, ProfileBuilder& profile, RowExpander& rows) const {
  const SampleTable& running = raw.tables[on_cpu_table_];
  const SampleTable& waiting = raw.tables[off_cpu_table_];
  if (running.size() + waiting.size() == 0) return;
  const MetricId wall = profile.metric(kWallMetric, units::kNanoseconds);
  const MetricId off_cpu = profile.metric("off-cpu", units::kNanoseconds);
  for (const SampleTable* source : {&running, &waiting}) {
    const TableId table =
        profile.table(source == &running ? std::vector{wall} : std::vector{wall, off_cpu});
    std::vector<Weight> weights(profile.profile().tables[table].metrics.size());
    for (size_t row = 0; row < source->size(); ++row) {
      std::ranges::fill(weights, source->weights[0][row]);
      profile.add(table, rows.expand(*source, row), weights);
    }
  }
}

}  // namespace flamekit::sampling
