// Rounds a profile's weights, for outputs without fractions.
#pragma once

#include <vector>

#include "model/profile.h"

namespace flamekit {

// What rounding takes from one stack goes to the next in the call tree. So the total is that of the
// input, rounded, and every frame's total is off by at most one. Gains and losses are rounded
// apart, as some outputs leave the losses out. Returns the metrics that had fractions.
std::vector<MetricId> round_weights(Profile& profile);

}  // namespace flamekit
