// The CPU samples in the text of `xperf -a dumper`.
#pragma once

#include "formats/reader.h"

namespace flamekit::xperf {

extern const Reader kReader;

}  // namespace flamekit::xperf
