// Gecko spells a whole frame as one string.
#pragma once

#include <string_view>

#include "model/describe.h"

namespace flamekit::firefox {

// `name (in libxul.so) + 12`, `name (https://host/app.js:3:14)`, a script's `app.js:1:1` alone,
// which has no name, or else a label. An address, `0x7f12`, stands for a name until the profile is
// symbolicated. The views point into `text`.
FrameInfo parse_location(std::string_view text);

}  // namespace flamekit::firefox
