// A sample apart from its stack.
#pragma once

#include "model/profile.h"

namespace flamekit::sampling {

// What was sampled. A sampler numbers its events from zero, and names them at the end.
enum class EventId : uint32_t {};

struct LocatedSample {
  EventId event;
  TrackId track;
  Nanoseconds time;
  uint64_t period;  // zero if it is not known
};

}  // namespace flamekit::sampling
