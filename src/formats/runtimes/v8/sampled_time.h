// The metrics of samples that say when they were taken, but not what they weigh.
//
//   sampled-time  each sample lasts until the next on its thread; the default
//   samples       their number
#pragma once

#include <vector>

#include "model/builder.h"

namespace flamekit::v8 {

struct TimedStack {
  Nanoseconds time;
  StackId stack;
  Nanoseconds duration = kNoTime;  // where the input does say
};

// The samples may be out of order. The last one lasts until `end` if that is later, and otherwise
// for the mean interval. `prefix` starts the metrics' names.
void add_sampled_time(ProfileBuilder& profile, TrackId track, std::vector<TimedStack> samples,
                      Nanoseconds end = kNoTime, const std::string& prefix = "");

MetricId sample_count_metric(ProfileBuilder& profile);

}  // namespace flamekit::v8
