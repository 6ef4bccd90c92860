// .NET. Its runtime writes the name and the instructions of each method to a jitdump, if its
// environment or its diagnostics socket asks. `symbols/dotnet_frames.h` unwinds with those.
//
// The runtime's own sampler, EventPipe, is not used: it suspends all threads for each sample, sees
// them only where they can be suspended, and has no native frames.
#pragma once

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

MakeRuntime make_dotnet;

}  // namespace flamekit::runtimes
