// How a running process was started, and how to start it again with other settings.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "io/environment.h"

namespace flamekit::runtimes {

// The parts are empty if the process has ended, or is not ours to look at.
struct Invocation {
  static Invocation of(pid_t pid);

  std::vector<std::string> arguments;
  Environment environment;  // as it was at the start
  std::string folder;       // where it works now, as it sees that itself
};

struct Assignment {
  std::string name;
  std::string value;
};

// A line for a POSIX shell, such as `cd /srv && NAME=value program 'an argument'`. It has `COMMAND`
// in place of a command line that the process has overwritten with a title.
std::string restart_command(const Invocation& invocation,
                            const std::vector<Assignment>& assignments);

}  // namespace flamekit::runtimes
