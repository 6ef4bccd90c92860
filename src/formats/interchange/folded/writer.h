// Folded stacks as an output.
#pragma once

#include "formats/writer.h"

namespace flamekit::folded {

extern const Writer kWriter;
extern const Writer kDiffWriter;  // always with two weights, before and after

}  // namespace flamekit::folded
