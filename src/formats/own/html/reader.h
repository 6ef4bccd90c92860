// The profile inside one of flamekit's own pages.
#pragma once

#include "formats/reader.h"

namespace flamekit::html {

extern const Reader kReader;

}  // namespace flamekit::html
