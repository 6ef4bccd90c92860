// Mono. Its JIT names its code in a perf map, and keeps frame pointers, if the environment asks.
#pragma once

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

MakeRuntime make_mono;

}  // namespace flamekit::runtimes
