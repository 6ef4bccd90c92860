#include "base/release.h"

namespace flamekit {

std::string_view release_number() { return FLAMEKIT_VERSION; }

}  // namespace flamekit
