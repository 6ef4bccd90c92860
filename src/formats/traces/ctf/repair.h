// The library ends a stream, refuses a whole trace, or dies, at one bad packet or index. This makes
// a stand-in for such a trace, with no index, and each stream without its bad packets.
#pragma once

#include "formats/traces/ctf/folder.h"
#include "model/diagnostics.h"

namespace flamekit::ctf {

// Makes the folder `stand_in`, and reports what that lacks. Only reads `trace`. Returns false if
// the fault is in the metadata, without which nothing can be read.
bool repair_trace(const Path& trace, const Path& stand_in, Diagnostics& diagnostics);

}  // namespace flamekit::ctf
