// One metric of any profile as a series of weighted stacks for each track, which is what a
// sampling profiler's format holds. Unlike a Timeline's, the weights stay exact. None is zero.
#pragma once

#include <map>
#include <vector>

#include "model/profile.h"

namespace flamekit {

struct SeriesSample {
  Weight weight;
  StackId stack{};
  Nanoseconds time = kNoTime;
  bool is_slice = false;  // a stretch of a span's self time, which lasts for just its weight
};

using SampleSeries = std::map<TrackId, std::vector<SeriesSample>>;

// The metric must be timed.
SampleSeries series_in_time_order(const Profile& profile, MetricId metric);

// Each stack's sum, without a time. Stacks that share callers are together, the heaviest first.
SampleSeries series_heaviest_first(const Profile& profile, MetricId metric);

// Each stack's place in a walk of the tree that takes heavier callees first.
IdVector<StackId, uint32_t> rank_heaviest_first(const Profile& profile, MetricId metric);

}  // namespace flamekit
