// Which of the options that only some outputs take are on a command line.
#pragma once

#include "console/command_line.h"
#include "pipeline/settings.h"

namespace flamekit::cli {

// Those of the `among` settings. The command line must have been parsed.
GivenOptions given_options(const CommandLine& command_line, Settings among = Settings::all());

}  // namespace flamekit::cli
