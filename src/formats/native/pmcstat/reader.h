// FreeBSD pmcstat -G.
#pragma once

#include "formats/reader.h"

namespace flamekit::pmcstat {

extern const Reader kReader;

}  // namespace flamekit::pmcstat
