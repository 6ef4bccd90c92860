// The parts of a perf.data file that stand before and after its records.
#pragma once

#include "formats/reader.h"
#include "sampling/machine.h"
#include "sampling/perf/events.h"

namespace flamekit::perf_data {

struct DataSection {
  uint64_t start = 0;
  uint64_t end = UINT64_MAX;  // or wherever the input ends
};

// Reads by offsets, and leaves the input at its start. Throws Damage if there is no way on.
DataSection read_file_header(ReadContext& context, std::endian order, sampling::EventTable& events,
                             sampling::Machine& machine);

}  // namespace flamekit::perf_data
