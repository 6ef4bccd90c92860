// gperftools CPU profiles.
#pragma once

#include "formats/reader.h"

namespace flamekit::gperftools {

extern const Reader kReader;

}  // namespace flamekit::gperftools
