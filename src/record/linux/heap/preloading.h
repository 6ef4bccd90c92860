// Gets flamekit's library into a command, and tells which programs it cannot get into.
#pragma once

#include <string>

#include "io/environment.h"
#include "io/file.h"
#include "preload/linux/channel.h"

namespace flamekit::heap {

class Preloading {
 public:
  // Throws if the library is not where this binary was installed.
  Preloading();

  // Ours, for a command. This object has to outlive it.
  Environment environment_with(const preload::Settings& settings) const;

 private:
  File library_;
};

// As in `it is linked statically; …`, with a cure. Empty if nothing is known to be in the way.
std::string obstacle_in_program(const std::string& path);
std::string obstacle_in_process(pid_t pid);

// Throws if its program, or its script's interpreter, has one.
void refuse_unreachable(const std::string& command);

}  // namespace flamekit::heap
