#pragma once

#include "formats/reader.h"

namespace flamekit::otlp {

Confidence recognise(std::string_view head);

}  // namespace flamekit::otlp
