// A speedscope profile has only a name to say which thread it is.
#pragma once

#include <string>
#include <string_view>

#include "model/describe.h"

namespace flamekit::speedscope {

// `server (pid 4100), worker (tid 4108)`, as speedscope names the threads of a trace, or as much of
// that as is known.
std::string profile_name(const ThreadInfo& thread);

// Also reads py-spy's `Process 4100 Thread 4108 "worker"`. The views point into `name`.
ThreadInfo parse_profile_name(std::string_view name);

}  // namespace flamekit::speedscope
