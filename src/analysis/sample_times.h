// When samples ran. web/src/viewer/layout/timeline/stretches.ts follows the same rules.
// Each table that is given here must have its times.
#pragma once

#include <vector>

#include "model/profile.h"

namespace flamekit {

std::vector<uint32_t> rows_by_track_and_time(const SampleTable& table);

// The commonest time between one sample of a thread and its next. The median would do only if
// threads never slept.
Nanoseconds sampling_interval(const Profile& profile, const SampleTable& samples);

struct TimedSample {
  uint32_t row = 0;
  Nanoseconds time = 0;
  Nanoseconds duration = 0;  // more than zero
};

// Splits a track's samples, which are in time order, into series that ran side by side. There are
// several only if the samples overlap by more than jitter explains. None is empty.
std::vector<std::vector<TimedSample>> deal_out(std::vector<TimedSample> samples,
                                               bool may_be_parallel);

}  // namespace flamekit
