// What Firefox says about the parts of a recording that it could not keep.
#pragma once

#include "formats/shared/json/json_value.h"
#include "model/diagnostics.h"

namespace flamekit::firefox {

// For a Gecko process, or a whole processed profile.
void report_losses(const JsonObject& profile, Diagnostics& diagnostics);

}  // namespace flamekit::firefox
