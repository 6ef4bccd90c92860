// Writes a callgrind call graph, for KCachegrind.
#pragma once

#include "formats/writer.h"

namespace flamekit::callgrind {

extern const Writer kWriter;

}  // namespace flamekit::callgrind
