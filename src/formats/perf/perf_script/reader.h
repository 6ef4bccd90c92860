// The text that `perf script` prints, with any choice of fields.
#pragma once

#include "formats/reader.h"

namespace flamekit::perf_script {

extern const Reader kReader;

}  // namespace flamekit::perf_script
