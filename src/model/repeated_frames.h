// After frames were edited in place, some may be alike.
#pragma once

#include "model/profile.h"

namespace flamekit {

// Moves all weight to the first of each such set. It works in place, and costs little more than one
// look at each stack: only where two siblings are alike must what one calls move to the other. The
// repeats, and the stacks that were left, stay without weight.
void vacate_repeated_frames(Profile& profile);

}  // namespace flamekit
