// One entry of a map. Text and JSON spell its keys alike: with commas between them, and with a
// stack as a line break followed by a line for each frame.
#pragma once

#include "formats/shared/stacks/counted_stacks.h"

namespace flamekit::bpftrace {

// `count` is missing where the value is something else, such as a histogram.
void add_entry(CountedScan& scan, std::string_view map, std::string_view keys,
               std::optional<Weight> count);

// For a map without keys.
void pass_over_map(CountedScan& scan, std::string_view map);

void report_lost_events(CountedScan& scan, uint64_t count);

// `function+12`, `4011f0 function+12 (module)` in perf mode, or only an address.
FrameInfo parse_frame(std::string_view text);

}  // namespace flamekit::bpftrace
