// What a process did before a sampler came to it, as /proc still shows it.
#pragma once

#include <sys/types.h>

#include "sampling/session.h"

namespace flamekit {

// Tells the session of the process's threads, and of the code that it has mapped.
void describe_running(pid_t pid, sampling::Session& session);

}  // namespace flamekit
