// CRuby 3.1 to 3.4. Its frames are read from the memory of a thread that is held still.
#pragma once

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

MakeRuntime make_ruby;

}  // namespace flamekit::runtimes
