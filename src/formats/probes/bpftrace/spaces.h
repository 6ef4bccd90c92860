// From version 0.24, `bpftrace -f json` removes every space from a map's keys.
#pragma once

#include <string>
#include <string_view>

namespace flamekit::bpftrace {

// Only perf mode starts a frame with a tab, and it has a space after the address.
inline bool is_perf_frame_without_spaces(std::string_view line) {
  return line.starts_with('\t') && line.find(' ') == std::string_view::npos;
}

// The frame as bpftrace's text has it, as far as that can be told.
std::string with_spaces_restored(std::string_view frame);

}  // namespace flamekit::bpftrace
