// Tells the user how much of a profile has frames without names, why, and what to do.
#pragma once

#include "base/hash.h"
#include "model/diagnostics.h"
#include "model/profile.h"
#include "symbols/binary.h"

namespace flamekit::sampling {

enum class Unnamed : uint8_t {
  no_symbols,
  binary_missing,
  binary_changed,
  binary_unverified,
  binaries_unsupported,
  no_jit_map,
  kernel_hidden,
  other_boot,
  other_kernel,
  unmapped,
};

Unnamed cause_of(Absence absence);

// By module path. For a module that is not listed, the cause is guessed from its path.
using UnnamedCauses = HashMap<std::string, Unnamed>;

// A reader that knows the causes explains its own profile, and `.flame` repeats what it was told.
bool explains_unnamed_code(const Diagnostics& diagnostics);

// It works both before and after the naming step.
bool lacks_symbol(const Profile& profile, FrameId frame);

// Whose profiler took the samples, which decides the cures. `other` gets those for Linux.
enum class Platform : uint8_t { other, apple, windows };

// Says nothing about a sound profile.
void explain_unnamed_code(const Profile& profile, const UnnamedCauses& causes,
                          Diagnostics& diagnostics, Platform platform = Platform::other);

}  // namespace flamekit::sampling
