// From what a recorder has sent about one run of an experiment, to a profile that can be compared.
#pragma once

#include "pipeline/load.h"

namespace flamekit {

// `total` is the kernel's count of the options' metric, which is then added to the profile.
LoadedProfile load_recorded_run(std::string flame_file, const Origin& origin,
                                std::optional<Nanoseconds> total, const LoadOptions& options);

// Code without names is called after its file, so that of `./old` would never meet that of `./new`.
void call_program_alike(Profile& profile, std::string_view program);

}  // namespace flamekit
