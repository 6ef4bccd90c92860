// Java, and all else that runs on HotSpot. Its stacks are read from memory, by the tables that it
// exports for debuggers. So it needs no agent and no options, prints nothing and writes no file.
#pragma once

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

MakeRuntime make_jvm;

}  // namespace flamekit::runtimes
