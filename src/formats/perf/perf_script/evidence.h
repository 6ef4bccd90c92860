// Whether a text is perf's. Any line can be a heading of some layout, and any word of the digits 0
// to f an address, so evidence is only what perf's columns and digits make unlikely elsewhere.
#pragma once

#include <string_view>

#include "formats/perf/perf_script/layout.h"
#include "formats/reader.h"

namespace flamekit::perf_script {

Confidence recognise(std::string_view head);
bool fits_every_line(std::string_view head);

// The layout that `head` shows, whatever stands above its samples. For text without a sign of
// perf, that of plain `perf script`, so that other lines are not taken for samples.
Layout find_layout(std::string_view head);

}  // namespace flamekit::perf_script
