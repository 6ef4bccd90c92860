// Node. V8 names its code in a perf map if NODE_OPTIONS asks for that.
#pragma once

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

MakeRuntime make_node;

}  // namespace flamekit::runtimes
