// Processes and their threads, as /proc shows them.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "io/environment.h"

namespace flamekit {

std::vector<pid_t> all_processes();
std::vector<pid_t> threads_of(pid_t pid);
std::string name_of_thread(pid_t pid, pid_t tid);

// A program that has given itself a title has empty arguments after it.
std::vector<std::string> arguments_of(pid_t pid);
Environment environment_of(pid_t pid);

// The content of its `maps`.
std::string mappings_of(pid_t pid);

// The value after `name:` in the content of its `status`.
std::string_view status_field(std::string_view status, std::string_view name);

// A main thread that has left the others to go on can be neither sampled nor asked for its maps.
pid_t live_thread_of(pid_t pid);

}  // namespace flamekit
