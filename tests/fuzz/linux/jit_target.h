// Puts any bytes into our own memory, and has the readers for Mono and .NET read them from there.
#pragma once

#include "targets.h"

namespace flamekit::test {

// A word whose top byte is 1 stands for a pointer into the bytes, and one with 2 for the descriptor
// of a perf map. The first word is glibc's list of streams.
void fuzz_jit_memory(std::string_view bytes, Outputs outputs);

}  // namespace flamekit::test
