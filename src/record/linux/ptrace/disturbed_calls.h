// What stopping a thread does to the system call that it is in, and how that is undone.
//
// To the kernel, the request to stop looks like a signal. Most calls then start again by
// themselves, but some fail with EINTR, and some return with only a part of their bytes. A program
// that handles no signal need not be ready for either.
#pragma once

#include "record/linux/ptrace/registers.h"

namespace flamekit {

// The result which has the kernel start the call again, unless a real signal is handled first.
std::optional<int64_t> result_that_restarts(const SystemCall& call);

// The call that moves the bytes which this one has left.
std::optional<SystemCall> rest_of(const SystemCall& call, pid_t thread);

}  // namespace flamekit
