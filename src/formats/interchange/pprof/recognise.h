// pprof has no magic number, so a file is known by the shape of its first fields.
#pragma once

#include "formats/reader.h"

namespace flamekit::pprof {

Confidence recognise(std::string_view head);

}  // namespace flamekit::pprof
