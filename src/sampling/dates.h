// From a time on a recording's own clock to a date, which can be held against a file's.
#pragma once

#include "io/file_status.h"

namespace flamekit::sampling {

struct DateRange {
  Date earliest = 0;
  Date latest = 0;
};

// For a time of this boot.
DateRange date_on_monotonic_clock(uint64_t time);

// perf's clock has no known origin. But perf creates its file before the first record, and writes
// to it after the last sample.
struct RecordingDates {
  // `first_record` is the time of the first that has one.
  std::optional<DateRange> date_of(uint64_t time, uint64_t first_record) const;

  std::optional<InputStatus> file;
  uint64_t last_sample = 0;  // zero if the file does not say
};

}  // namespace flamekit::sampling
