// Writes flamekit's own format, which loses nothing.
#pragma once

#include "formats/writer.h"

namespace flamekit::flame {

extern const Writer kWriter;

}  // namespace flamekit::flame
