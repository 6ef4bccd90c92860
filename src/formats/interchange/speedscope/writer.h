// Writes speedscope JSON.
#pragma once

#include "formats/writer.h"

namespace flamekit::speedscope {

extern const Writer kWriter;

}  // namespace flamekit::speedscope
