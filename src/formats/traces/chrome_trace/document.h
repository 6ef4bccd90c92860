// The JSON around a trace's events, read as its text arrives in pieces of any size.
//
// Only the item that a piece cuts in two is held back, so a trace may be of any length, with or
// without line breaks. Commas between items are optional, and so is the end of a bare array. An
// item that is not valid JSON is repaired, or else skipped up to the next that can be told.
#pragma once

#include <optional>
#include <string>

#include "formats/traces/chrome_trace/event_run.h"
#include "formats/traces/chrome_trace/trace.h"

namespace flamekit::chrome_trace {

class Document {
 public:
  // `head` shows whether the events stand one after another without brackets, as in JSON Lines.
  Document(ReadContext& context, Trace& trace, std::string_view head);

  // `run` is the guess at the block's events. A wrong one costs only time.
  void read_block(std::string_view block, EventRun run = {});
  void finish();

 private:
  enum class Part : uint8_t { outside, members, events, samples, stack_frames };

  void add_events(std::span<Event> events, uint64_t block_offset);
  void append(std::string_view text);
  void read_pending();
  std::optional<size_t> recover(const Damage& damage, size_t start);
  bool read_repaired(const std::string& text, uint64_t offset);
  bool find_next_item(size_t& at);
  void read_item(JsonReader& json);
  void read_start(JsonReader& json);
  void read_member(JsonReader& json);
  void read_event(JsonReader& json);

  ReadContext& context_;
  Trace& trace_;
  Part part_;
  bool is_in_object_ = false;
  bool has_ended_once_ = false;  // a list of events
  bool is_lost_ = false;         // after damage, until the next item
  bool is_all_here_ = false;
  char last_mark_ = 0;  // `[` or `,`, if that came last
  std::string pending_;
  uint64_t offset_ = 0;       // of `pending_`
  size_t size_to_retry_ = 0;  // of `pending_`
};

}  // namespace flamekit::chrome_trace
