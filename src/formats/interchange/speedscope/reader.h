// speedscope JSON.
#pragma once

#include "formats/reader.h"

namespace flamekit::speedscope {

extern const Reader kReader;

}  // namespace flamekit::speedscope
