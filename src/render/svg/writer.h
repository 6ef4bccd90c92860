// The flame graph as an output.
#pragma once

#include "formats/writer.h"

namespace flamekit {

extern const Writer kSvgWriter;

}  // namespace flamekit
