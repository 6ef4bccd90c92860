// Writes pprof protobuf.
#pragma once

#include "formats/writer.h"

namespace flamekit::pprof {

extern const Writer kWriter;

}  // namespace flamekit::pprof
