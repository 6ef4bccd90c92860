// Which function on a stack answers for what happened further up, such as a wait or an allocation:
// the innermost of those that are most the user's own.
#pragma once

#include "analysis/filters/frame_match.h"

namespace flamekit {

// The page's `standings` has these numbers.
enum class Standing : uint8_t {
  none,     // the kernel's, or no code
  system,   // the C and C++ libraries, and code without a name
  library,  // or an installed program
  own,
};

using Standings = IdVector<FrameId, Standing>;

Standings standings_of(const Profile& profile);

// The frames that name the reason for a wait, and a quick way to tell that there are none.
FrameMarks wait_reason_frames(const Profile& profile);
bool has_wait_reasons(const Profile& profile);

// For each stack, the one that ends in that function, or else itself. A waker's frames never do.
LargeIdVector<StackId, StackId> blamed_stacks(const Profile& profile, const Standings& standings);

}  // namespace flamekit
