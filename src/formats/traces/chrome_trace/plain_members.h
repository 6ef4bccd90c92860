// Nearly all of a trace is the same few members, spelled in the simplest way. They are read here,
// a word at a time. Whatever is in any way unusual is left to the EventParser.
#pragma once

#include "formats/traces/chrome_trace/event.h"

namespace flamekit::chrome_trace {

// Reads the next members for as long as they are plain, and stops right after the last one's value.
// Returns false if the first is not.
bool read_plain_members(JsonReader& json, Event& event);

}  // namespace flamekit::chrome_trace
