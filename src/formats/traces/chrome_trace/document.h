// The JSON around a trace's events, read as its text arrives in pieces of any size.
//
// Only the item that a piece cuts in two is held back, so a trace may be of any length, with or
// without line breaks. Commas between items are optional, and so is the end of a bare array.
#pragma once

#include <string>

#include "formats/traces/chrome_trace/event_run.h"
#include "formats/traces/chrome_trace/trace.h"

namespace flamekit::chrome_trace {

class Document {
 public:
  // `has_brackets` is false for events that stand one after another, as in JSON Lines.
  Document(ReadContext& context, Trace& trace, bool has_brackets)
      : context_(context), trace_(trace), part_(has_brackets ? Part::outside : Part::events) {}

  // `run` is the guess at the block's events. A wrong one costs only time.
  void read_block(std::string_view block, const EventRun& run);
  void finish();

 private:
  enum class Part : uint8_t {
    outside,
    members,
    events,
    samples,
    stack_frames,
    damaged_events,  // until a line starts with another
    damaged,
  };

  void add_events(std::span<const Event> events, uint64_t block_offset);
  void append(std::string_view text);
  void read_pending();
  void read_item(JsonReader& json);
  void read_member(JsonReader& json);
  uint64_t find_next_event(uint64_t from);

  ReadContext& context_;
  Trace& trace_;
  Part part_;
  bool is_in_object_ = false;
  std::string pending_;
  uint64_t offset_ = 0;       // of `pending_`
  size_t size_to_retry_ = 0;  // of `pending_`
};

}  // namespace flamekit::chrome_trace
