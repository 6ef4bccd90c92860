// perf's own recording, as a file or as `perf record -o -` pipes it.
#pragma once

#include "formats/reader.h"

namespace flamekit::perf_data {

extern const Reader kReader;

}  // namespace flamekit::perf_data
