// Java Flight Recorder.
#pragma once

#include "formats/reader.h"

namespace flamekit::jfr {

extern const Reader kReader;

}  // namespace flamekit::jfr
