// DTrace aggregations that are keyed by stacks.
#pragma once

#include "formats/reader.h"

namespace flamekit::dtrace {

extern const Reader kReader;

}  // namespace flamekit::dtrace
