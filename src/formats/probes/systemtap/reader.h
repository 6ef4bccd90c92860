// SystemTap backtraces, each followed by its count.
#pragma once

#include "formats/reader.h"

namespace flamekit::systemtap {

extern const Reader kReader;

// Removes a final `+0x6a/0x89`.
std::string_view without_offset_and_size(std::string_view symbol);

}  // namespace flamekit::systemtap
