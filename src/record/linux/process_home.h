// What /proc says of a process. `make_home_finder`, of `record/process_maps.h`, is defined here
// too.
#pragma once

#include <string_view>

namespace flamekit {

// The value after `name:` in a /proc/PID/status file.
std::string_view status_field(std::string_view status, std::string_view name);

}  // namespace flamekit
