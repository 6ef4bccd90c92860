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

enum class Health : uint8_t {
  refused,  // by the library, for its metadata or the header of a packet
  faulty,   // inside a packet, which ends its stream
  whole,
};

// Runs through the trace. A bad packet may kill the process, so call this too only through
// `run_isolated`.
Health check_health(const Path& trace);

// This loads the library, so the same holds.
bool can_read_version_2();

}  // namespace flamekit::ctf
