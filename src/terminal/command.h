// The command line that gives what the screen shows, as a picture or a table.
#pragma once

#include "terminal/workspace.h"

namespace flamekit::terminal {

struct CommandSource {
  std::vector<std::string> words;  // the inputs, and the options with which they were read
  bool is_diff = false;            // they are those of `flamekit diff`
};

// Fit to be pasted into a shell, and safe to print.
std::string command_for(Workspace& workspace, const CommandSource& source);

}  // namespace flamekit::terminal
