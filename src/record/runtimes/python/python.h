// CPython 3.10 to 3.14, whose frames are read from its memory. `stack_reader.h` is the way in.
#pragma once

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

MakeRuntime make_python;

}  // namespace flamekit::runtimes
