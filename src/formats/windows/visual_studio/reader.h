// Visual Studio's exported call tree, from sampling or instrumentation.
#pragma once

#include "formats/reader.h"

namespace flamekit::visual_studio {

extern const Reader kReader;

}  // namespace flamekit::visual_studio
