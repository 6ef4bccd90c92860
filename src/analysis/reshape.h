// Puts roots into a profile's own stacks, or reverses them, for outputs that use no CallTree.
#pragma once

#include "model/builder.h"

namespace flamekit {

struct Rooting {
  RootBy root = RootBy::none;
  bool names_empty_stacks = false;  // as `[no stack]`

  bool changes(const Profile& profile) const;
};

// `needs` are those that the profile was read with.
Profile with_roots(const Profile& profile, const Rooting& rooting, Needs needs);

// The profile must have no timed spans, as they would no longer nest: see `slice_spans`.
// Flows keep only their tracks and times.
void reverse_stacks(Profile& profile);

}  // namespace flamekit
