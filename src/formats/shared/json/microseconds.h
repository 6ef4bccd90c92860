// Times as Chrome's and V8's JSON spell them: microseconds, with any number of decimals.
#pragma once

#include <string>
#include <string_view>

#include "model/profile.h"

namespace flamekit {

// To the nearest nanosecond. `kNoTime` if the text is no number, or the time does not fit.
Nanoseconds parse_microseconds(std::string_view text);

// Exact, and without trailing zeros.
std::string format_microseconds(Nanoseconds time);

}  // namespace flamekit
