// Chrome Trace Event JSON: DevTools, clang, node, olly.
#pragma once

#include "formats/reader.h"

namespace flamekit::chrome_trace {

extern const Reader kReader;

}  // namespace flamekit::chrome_trace
