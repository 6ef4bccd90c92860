#include "formats/traces/chrome_trace/document.h"

#include "base/text.h"

namespace flamekit::chrome_trace {
namespace {

constexpr Reason kSystemTrace{Severity::note, "system-trace",
                              "passed over the kernel's trace in systemTraceEvents", ""};

}  // namespace

void Document::read_block(std::string_view block, const EventRun& run) {
  append(block.substr(0, run.start));
  block.remove_prefix(run.start);
  if (part_ == Part::events && pending_.empty()) {
    add_events(run.events, offset_ - run.start);
    offset_ += run.end - run.start;
    block.remove_prefix(run.end - run.start);
  }
  append(block);
}

void Document::add_events(std::span<const Event> events, uint64_t block_offset) {
  constexpr size_t kLookAhead = 16;
  for (size_t i = 0; i < events.size(); ++i) {
    if (i + kLookAhead < events.size()) {
      // The text is in the cache of the core that parsed it.
      __builtin_prefetch(events[i + kLookAhead].name.data());
      __builtin_prefetch(events[i + kLookAhead].category.data());
    }
    Event event = events[i];
    event.offset += block_offset;
    trace_.add_event(event);
  }
}

void Document::finish() {
  read_pending();
  if (part_ == Part::damaged || part_ == Part::damaged_events) return;
  if (is_in_object_ || !pending_.empty()) {
    context_.diagnostics.report(kCutOff, Place::byte(offset_ + pending_.size()));
  }
}

void Document::append(std::string_view text) {
  constexpr size_t kLargeItemBytes = size_t{64} * 1024;
  if (part_ == Part::damaged) return;
  pending_ += text;
  const Limits& limits = context_.input.limits();
  if (pending_.size() < std::min<uint64_t>(size_to_retry_, limits.record)) return;
  read_pending();
  if (part_ != Part::damaged) limits.check_record(pending_.size(), offset_);
  // An item is parsed from its start each time, so a large one waits until its text has doubled.
  size_to_retry_ = pending_.size() < kLargeItemBytes ? 0 : 2 * pending_.size();
}

void Document::read_pending() {
  JsonReader json(pending_, offset_);
  uint64_t done = offset_;
  while (part_ != Part::damaged) {
    if (part_ == Part::damaged_events) {
      done = find_next_event(done);
      if (part_ == Part::damaged_events) break;
      json = JsonReader(std::string_view(pending_).substr(done - offset_), done);
    }
    const bool is_at_end = json.at_end();
    done = json.offset();
    if (is_at_end) break;
    try {
      read_item(json);
    } catch (const Damage& damage) {
      if (damage.is_cut_off()) break;
      context_.diagnostics.report(kDamaged, Place::byte(damage.offset()), damage.what());
      part_ = part_ == Part::events ? Part::damaged_events : Part::damaged;
    }
  }
  pending_.erase(0, done - offset_);
  offset_ = done;
}

// Without one, returns where to go on looking once there is more text.
uint64_t Document::find_next_event(uint64_t from) {
  const size_t line_end = pending_.find("\n{", from - offset_);
  if (line_end == kNotFound) return offset_ + pending_.size() - (pending_.ends_with('\n') ? 1 : 0);
  part_ = Part::events;
  return offset_ + line_end;
}

// An item has no effect until all of it is read, since it is read again if the text ends inside it.
void Document::read_item(JsonReader& json) {
  if (json.take(',')) return;
  if (part_ == Part::outside) {
    is_in_object_ = json.take('{');
    if (!is_in_object_) json.expect('[', "an array of events");
    part_ = is_in_object_ ? Part::members : Part::events;
  } else if (part_ == Part::members) {
    read_member(json);
  } else if (json.take(part_ == Part::stack_frames ? '}' : ']')) {
    part_ = is_in_object_ ? Part::members : Part::outside;
  } else if (part_ == Part::stack_frames) {
    trace_.read_stack_frame(json);
  } else {
    EventParser parser;
    const Event event = parser.parse(json);
    part_ == Part::events ? trace_.add_event(event) : trace_.add_sample(event);
  }
}

void Document::read_member(JsonReader& json) {
  if (json.take('}')) {
    part_ = Part::outside;
    is_in_object_ = false;
    return;
  }
  const std::string_view key = json.key();
  if (key == "traceEvents" && json.take('[')) {
    part_ = Part::events;
  } else if (key == "samples" && json.take('[')) {
    part_ = Part::samples;
  } else if (key == "stackFrames" && json.take('{')) {
    part_ = Part::stack_frames;
  } else if (key == "otherData" && json.type() == JsonType::object) {
    trace_.read_other_data(json);
  } else if (key == "systemTraceEvents") {
    const uint64_t start = json.offset();
    if (!read_scalar(json).empty()) context_.diagnostics.report(kSystemTrace, Place::byte(start));
  } else {
    json.skip();
  }
}

}  // namespace flamekit::chrome_trace
