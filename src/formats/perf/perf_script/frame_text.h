// One frame as perf prints it, with the source line that `-F +srcline` puts below it:
//
//   address symbol+0xoffset (module)
//     file:line
#pragma once

#include <string_view>
#include <vector>

#include "model/builder.h"

namespace flamekit::perf_script {

// The name is the symbol as printed. The views point into `text`.
FrameInfo parse_frame(std::string_view text);

// Registers and instruction bytes follow whatever perf printed last, on the same line.
std::string_view without_sample_fields(std::string_view line);

bool starts_with_address(std::string_view line);
bool has_module(std::string_view line);

// True if `text` starts with a source line.
bool starts_with_source_line(std::string_view text);

}  // namespace flamekit::perf_script
