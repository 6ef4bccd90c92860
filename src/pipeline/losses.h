// The one line that says what an output could not carry.
#pragma once

#include "formats/writer.h"

namespace flamekit {

// If all that is `lost` was `not_expected`, it speaks only of the metrics that are left out.
void report_losses(const WriteContext& written, Details lost, Details not_expected);

}  // namespace flamekit
