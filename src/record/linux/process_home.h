// Finds a running process's own root and pid, which differ from ours in a container.
#pragma once

#include <map>

#include "io/file.h"
#include "sampling/machine.h"

namespace flamekit {

class HomeFinder {
 public:
  // A root stays reachable under the returned path for as long as the finder lives.
  sampling::ProcessHome find(pid_t pid);

 private:
  std::map<std::pair<uint64_t, uint64_t>, File> roots_;  // by mount namespace and inode
  std::map<pid_t, sampling::ProcessHome> contained_;
  std::string last_root_;
};

// The value after `name:` in a /proc/PID/status file.
std::string_view status_field(std::string_view status, std::string_view name);

}  // namespace flamekit
