// The events in a block that was cut from a trace at any byte.
//
// Nothing in such a block says for sure where an event starts: what looks like one may lie inside
// a string or another event. So a run is a guess, which holds only if reading all that comes before
// it stops just there.
#pragma once

#include <vector>

#include "formats/traces/chrome_trace/event.h"

namespace flamekit::chrome_trace {

struct EventRun {
  size_t start = 0;  // in the block, from which the events' offsets count too
  size_t end = 0;
  std::vector<Event> events;
  EventParser parser;
};

EventRun guess_events(std::string_view block);

}  // namespace flamekit::chrome_trace
