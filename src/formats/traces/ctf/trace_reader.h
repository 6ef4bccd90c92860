// Gives the events of traces their meaning.
//
// CTF itself gives them none. Those of LTTng's function tracing, of perf and of flamekit are
// understood; any other is an instant, with its fields as tags.
#pragma once

#include <span>

#include "formats/reader.h"
#include "formats/traces/ctf/folder.h"

namespace flamekit::ctf {

// Returns false if the library refuses one of them. Call it only through `run_isolated`.
bool read_traces(ReadContext& context, std::span<const Path> traces);

// Whether the library opens the trace. It is then run through, since a bad packet may kill the
// process, so call this too only through `run_isolated`.
bool can_decode(const Path& trace);

}  // namespace flamekit::ctf
