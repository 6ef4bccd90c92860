// What OpenTelemetry's outputs take from the surroundings, and not from the command line.
#pragma once

#include "console/command_line.h"
#include "pipeline/write.h"

namespace flamekit::cli {

// The attributes are those of the standard variables. The end is when an input was last written.
// Throws UsageError.
FleetOptions fleet_options(const Arguments& inputs);

Nanoseconds date_now();

}  // namespace flamekit::cli
