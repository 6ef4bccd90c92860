// Which release of flamekit this is.
#pragma once

#include <string_view>

namespace flamekit {

// As in `0.1.0`.
std::string_view release_number();

}  // namespace flamekit
