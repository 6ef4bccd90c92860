// The backtraces of elfutils' eu-stack.
#pragma once

#include "formats/reader.h"

namespace flamekit::eu_stack {

extern const Reader kReader;

}  // namespace flamekit::eu_stack
