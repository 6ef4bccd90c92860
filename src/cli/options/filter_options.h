// The options that select and reshape stacks.
#pragma once

#include "analysis/filters/filters.h"
#include "console/command_line.h"

namespace flamekit::cli {

void declare_filters(CommandLine& command_line, Filters& filters);

}  // namespace flamekit::cli
