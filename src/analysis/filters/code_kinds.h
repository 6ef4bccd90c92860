// Tells kinds of code by their names and places.
#pragma once

#include "analysis/filters/frame_match.h"

namespace flamekit {

// The functions in which a thread waits.
FrameMarks waiting_frames(const Profile& profile);

// A guess at the code that the profile's user can change: what has a name, and is not the kernel's,
// the system's, a runtime's or an installed package's.
FrameMarks own_frames(const Profile& profile);

}  // namespace flamekit
