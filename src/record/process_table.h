// What the system says about its processes. `linux/` reads /proc, and `portable/` asks ps.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace flamekit {

struct ListedProcess {
  pid_t pid = 0;
  pid_t parent = 0;
  std::vector<std::string> names;  // the system's, and any other that a user may know
};

// In order of pid.
std::vector<ListedProcess> list_processes();

// It has ended, and only waits for its parent to ask how. False where the system does not say.
bool is_zombie(pid_t pid);

}  // namespace flamekit
