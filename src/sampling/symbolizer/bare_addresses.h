// Names the frames that their profile gave only an address for, if their binaries are at hand.
#pragma once

#include "sampling/symbolizer/unnamed_code.h"
#include "formats/reader.h"

namespace flamekit {

// Leaves no frame bare: one that cannot be named keeps its stand-in, and the result says why.
UnnamedCauses name_bare_addresses(Profile& profile, const ReadOptions& options, Needs needs);

}  // namespace flamekit
