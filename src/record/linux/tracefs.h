// The kernel's descriptions of its tracepoints.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

inline constexpr std::string_view kTracefs = "/sys/kernel/tracing/";

// `path` is counted from the top of tracefs. Empty if it cannot be read.
std::string read_tracefs(const std::string& path);

}  // namespace flamekit
