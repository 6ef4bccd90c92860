// Writes Chrome Trace Event JSON.
#pragma once

#include "formats/writer.h"

namespace flamekit::chrome_trace {

extern const Writer kWriter;

}  // namespace flamekit::chrome_trace
