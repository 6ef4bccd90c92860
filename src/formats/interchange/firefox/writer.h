// Writes Firefox Profiler JSON.
#pragma once

#include "formats/writer.h"

namespace flamekit::firefox {

extern const Writer kWriter;

}  // namespace flamekit::firefox
