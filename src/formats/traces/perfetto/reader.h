// Perfetto protobuf traces.
#pragma once

#include "formats/reader.h"

namespace flamekit::perfetto {

extern const Reader kReader;

}  // namespace flamekit::perfetto
