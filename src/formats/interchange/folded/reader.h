// Folded stacks: `root;…;leaf weight`, or `root;…;leaf before after` in the differential form.
#pragma once

#include "formats/reader.h"

namespace flamekit::folded {

extern const Reader kReader;
extern const Reader kDiffReader;

}  // namespace flamekit::folded
