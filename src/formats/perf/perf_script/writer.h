// Writes perf script text, which FlameScope reads.
#pragma once

#include "formats/writer.h"

namespace flamekit::perf_script {

extern const Writer kWriter;

}  // namespace flamekit::perf_script
