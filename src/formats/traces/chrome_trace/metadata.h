// What a trace's `metadata` says about its recording.
#pragma once

#include "formats/shared/json/json_value.h"
#include "model/diagnostics.h"

namespace flamekit::chrome_trace {

// Chromium records with Perfetto, and copies its statistics there. Other content is left alone.
void report_losses(JsonValue metadata, Diagnostics& diagnostics);

}  // namespace flamekit::chrome_trace
