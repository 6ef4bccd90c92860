// Finds the processes that run on this machine.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace flamekit {

// By a pid, by several with commas between, or by a program's name. Throws if there is none.
std::vector<pid_t> find_processes(const std::string& pid_or_name);

bool is_running(pid_t pid);

// Empty if it has ended.
std::string name_of_process(pid_t pid);

// But never this process.
std::vector<pid_t> with_descendants(std::vector<pid_t> pids);

}  // namespace flamekit
