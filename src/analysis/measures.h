// What a metric measures, whatever its profiler calls it. Many call their counts `samples`, so a
// count is known by what was sampled, and by how much of that one sample stands for.
#pragma once

#include <optional>
#include <string>

#include "model/profile.h"

namespace flamekit {

bool is_sample_count(const Metric& metric);

// The metric whose samples `count` counts.
std::optional<MetricId> weight_behind(const Profile& profile, MetricId count);

// `running code`, `allocations`, or else an event's name. A count that does not say is of the
// first.
std::string_view subject_of(const Profile& profile, MetricId count);

// `running time`, `samples of running code`, `allocated in bytes`. Metrics can be added up if and
// only if this is the same for them.
std::string measure_of(const Profile& profile, MetricId id);

// Whether the same work weighs more on a slower machine: time, cycles, and what may count either.
bool follows_speed(const Profile& profile, MetricId id);

// The metric of `profile` that measures the same as `wanted` does in `source`.
std::optional<MetricId> find_equivalent(const Profile& profile, const Profile& source,
                                        MetricId wanted);

}  // namespace flamekit
