// What Linux does better than POSIX. `linux/` implements it, and `portable/` does without.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace flamekit {

// The number of cores that this process may run on.
unsigned available_cores();

// Their numbers, in turn from the one that it is on now. None where a process cannot be pinned.
std::vector<unsigned> allowed_cores();

// It holds for the threads and processes that it starts, too. A pid of 0 is the calling thread.
bool pin_to_cores(pid_t pid, std::span<const unsigned> cores);

// A pipe's default 64 KB makes its two ends take turns many times a block. Refusal is harmless.
void enlarge_if_pipe(int descriptor);

// A file without a name leaves nothing behind, even if the process is killed. Both return -1 if
// they fail, as `open` and `link` do.
int open_nameless_file(const std::string& folder, mode_t mode);
int name_file(int descriptor, const std::string& path);

// When a file was created, in nanoseconds since 1970, if its file system knows.
std::optional<int64_t> birth_of(int descriptor);

// False unless the system can do it in one step.
bool exchange_paths(const std::string& a, const std::string& b);

// The signals that end a process on this system, beyond those that every system has.
std::vector<int> own_fatal_signals();

// For a child after `fork`, so that it is no orphan even if its parent is killed outright.
void end_with_parent();

// Makes descendants our own children once their parents have ended.
void adopt_orphans(bool adopts);

// Returns as soon as the child has ended, without burying it. False if it cannot tell.
bool await_exit(pid_t child);

}  // namespace flamekit
