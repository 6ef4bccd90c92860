// Samples say where a run's time went, and the kernel says how much there was.
#pragma once

#include "model/profile.h"

namespace flamekit {

// Adds a metric in nanoseconds, which becomes the default. It shares `total` out as the present
// default does. A run too short for a sample has all of it in `[not sampled]`.
Profile with_measured_total(Profile profile, std::string_view metric, Nanoseconds total);

}  // namespace flamekit
