// The callgrind format, as valgrind, Xdebug and many converters write it.
#pragma once

#include "formats/reader.h"

namespace flamekit::callgrind {

extern const Reader kReader;

}  // namespace flamekit::callgrind
