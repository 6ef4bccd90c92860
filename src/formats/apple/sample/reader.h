// macOS sample and filtercalltree.
#pragma once

#include "formats/reader.h"

namespace flamekit::sample {

extern const Reader kReader;

}  // namespace flamekit::sample
