// Finds out how a protobuf message numbers its fields. Up to release 1.9, a sample's values,
// attributes and link were fields 2, 3 and 4; since then they are 4, 2 and 3.
#pragma once

#include <string_view>

#include "formats/interchange/otlp/message.h"

namespace flamekit::otlp {

// The message may be damaged or cut off.
Release find_release(std::string_view bytes);

}  // namespace flamekit::otlp
