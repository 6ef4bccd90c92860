// V8's .cpuprofile and .heapprofile, from node, Deno, Bun and DevTools.
#pragma once

#include "formats/reader.h"

namespace flamekit::v8 {

extern const Reader kHeapReader;
extern const Reader kCpuReader;

}  // namespace flamekit::v8
