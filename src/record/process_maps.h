// What a running process has mapped, as Linux lists it.
#pragma once

#include <sys/types.h>

#include <vector>

#include "sampling/map_record.h"

namespace flamekit {

// `listing` is the content of its /proc/PID/maps. The paths point into it.
std::vector<sampling::MapRecord> code_mappings(pid_t pid, std::string_view listing);

}  // namespace flamekit
