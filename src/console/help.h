// The options' part of `--help`, for a terminal of 80 columns.
#pragma once

#include <span>

#include "console/option_info.h"

namespace flamekit {

// Under their sections' headings.
std::string list_options(std::span<const OptionInfo> options);

}  // namespace flamekit
