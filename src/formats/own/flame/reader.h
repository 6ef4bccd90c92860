// flamekit's own format.
#pragma once

#include "formats/reader.h"

namespace flamekit::flame {

extern const Reader kReader;

}  // namespace flamekit::flame
