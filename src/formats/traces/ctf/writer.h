// Writes a CTF 1.8 folder: `metadata`, and one stream with the timeline of all threads.
#pragma once

#include "formats/writer.h"

namespace flamekit::ctf {

extern const Writer kWriter;

// True if the folder holds what the writer makes, and nothing else.
bool is_written_trace(const std::string& path);

}  // namespace flamekit::ctf
