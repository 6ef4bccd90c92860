// Nearly all of a trace is the same few members, spelled in the simplest way. They are read here,
// a word at a time. Whatever is in any way unusual is left to the EventParser.
#pragma once

#include "formats/traces/chrome_trace/event.h"

namespace flamekit::chrome_trace {

// A short key and its closing quote as they lie in memory, so that a switch can tell keys apart.
constexpr uint64_t packed(std::string_view key) {
  if (key.size() >= sizeof(uint64_t)) return 0;
  uint64_t word = '"';
  for (auto c = key.rbegin(); c != key.rend(); ++c) word = word << 8 | static_cast<uint8_t>(*c);
  return word;
}

// Reads the next members for as long as they are plain, and stops right after the last one's value.
// Returns false if the first is not.
bool read_plain_members(JsonReader& json, Event& event);

}  // namespace flamekit::chrome_trace
