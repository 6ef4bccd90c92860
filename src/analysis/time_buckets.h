// Makes a long timeline coarser, so that a browser can hold it. Totals stay exact.
#pragma once

#include "model/stored_rows.h"

namespace flamekit {

// If the profile has more than `most_rows` timed rows, rounds their times down to a power of ten
// and adds up the rows that are then alike. Spans become samples of self time, and labels and
// flows are dropped. Returns that power of ten, or else zero.
Nanoseconds bucket_times(Profile& profile, size_t most_rows);

// The same for samples that are streamed. Only those that come together are added up.
Nanoseconds bucket_times(Profile& profile, TableStream& rows, size_t most_rows);

}  // namespace flamekit
