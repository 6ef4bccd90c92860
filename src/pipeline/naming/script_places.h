// Moves the file and the line out of names such as `run (job.py:12)`, so that such a frame is like
// one that flamekit recorded, and a function is one function on all of its lines.
#pragma once

#include "model/builder.h"

namespace flamekit {

bool has_places_in_names(const Profile& profile);

// Each frame keeps its whole name as its verbatim one.
Profile with_places_split(const Profile& profile, Needs needs);

}  // namespace flamekit
