// Firefox Profiler JSON, Gecko or processed: samply, Vernier.
#pragma once

#include "formats/reader.h"

namespace flamekit::firefox {

extern const Reader kReader;

}  // namespace flamekit::firefox
