// OCaml memtrace, versions 1 to 3. It is one CTF stream, but its backtraces are compressed in a way
// that CTF's metadata cannot describe, so it has a decoder of its own.
#pragma once

#include "formats/reader.h"

namespace flamekit::memtrace {

extern const Reader kReader;

}  // namespace flamekit::memtrace
