// The page as an output.
#pragma once

#include "formats/writer.h"

namespace flamekit {

extern const Writer kPageWriter;

}  // namespace flamekit
