// Profiles are merged by the names of their metrics, so before that, metrics that measure the same
// must have one name, and no others may.
#pragma once

#include "pipeline/metric_agreement.h"

namespace flamekit {

// The agreed metric becomes each input's default. What is said of a metric, such as its period,
// stays only if it holds for every input that has the metric.
void align_metrics(std::span<LoadedProfile> inputs, const Agreement& agreement);

}  // namespace flamekit
