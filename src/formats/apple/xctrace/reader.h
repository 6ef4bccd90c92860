// xctrace export XML, or a .trace bundle.
#pragma once

#include "formats/reader.h"

namespace flamekit::xctrace {

extern const Reader kReader;

}  // namespace flamekit::xctrace
