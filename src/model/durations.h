// Lengths of time as people type them.
#pragma once

#include "model/units.h"

namespace flamekit {

// `500ms`, `1.5s`, `5m`, `1h30m`. A bare number is seconds.
std::optional<Nanoseconds> parse_duration(std::string_view text);

}  // namespace flamekit
