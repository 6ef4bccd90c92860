// Finds symbols for the frames that their profile gave only an address for, as pprof, Perfetto,
// Firefox, gperftools and LTTng may.
#pragma once

#include "model/builder.h"
#include "sampling/options.h"
#include "sampling/symbolizer/unnamed_code.h"

namespace flamekit::sampling {

// What a file must be like to pass for a frame's binary, in a profile that was saved then.
BinaryName binary_name_of(const FrameInfo& frame, std::optional<Date> saved);

bool has_bare_addresses(const Profile& profile);

// Leaves no frame bare: one whose binary is not at hand stays as it is, and the result says why.
// `inputs` are the names of the profile's inputs, whose dates show which binaries are newer.
UnnamedCauses symbolize_bare_addresses(Profile& profile, const std::vector<std::string>& inputs,
                                       const Options& options, Needs needs,
                                       Diagnostics& diagnostics);

}  // namespace flamekit::sampling
