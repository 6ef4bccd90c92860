// gdb's backtraces, of all threads or of one.
#pragma once

#include "formats/reader.h"

namespace flamekit::gdb {

extern const Reader kReader;

}  // namespace flamekit::gdb
