#include "formats/traces/chrome_trace/document.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/shared/json/json_repair.h"
#include "formats/traces/chrome_trace/metadata.h"

namespace flamekit::chrome_trace {
namespace {

constexpr Reason kSystemTrace{Severity::note, "system-trace",
                              "passed over the kernel's trace in systemTraceEvents", ""};

bool starts_with_event(std::string_view text) {
  return has_member(text.substr(std::min(text.find_first_not_of(", \t\r\n"), text.size())), "ph");
}

bool is_key_of_event(std::string_view key) {
  constexpr std::string_view kKeys[] = {"args", "cat", "dur", "name", "ph", "pid", "tid", "ts"};
  return std::ranges::find(kKeys, key) != std::end(kKeys);
}

// `text` starts with a quote. Takes a key and its colon, or nothing.
std::optional<std::string_view> take_key(std::string_view& text) {
  const size_t end = text.find('"', 1);
  const size_t colon = end == kNotFound ? end : text.find_first_not_of(" \t\r\n", end + 1);
  if (colon == kNotFound || text[colon] != ':') return std::nullopt;
  const std::string_view key = text.substr(1, end - 1);
  text.remove_prefix(colon + 1);
  return key;
}

}  // namespace

Document::Document(ReadContext& context, Trace& trace, std::string_view head)
    : context_(context),
      trace_(trace),
      part_(starts_with_event(head) ? Part::events : Part::outside) {}

void Document::read_block(std::string_view block, EventRun run) {
  append(block.substr(0, run.start));
  block.remove_prefix(run.start);
  if (part_ == Part::events && pending_.empty() && !run.events.empty()) {
    add_events(run.events, offset_ - run.start);
    is_lost_ = false;
    last_mark_ = 0;
    offset_ += run.end - run.start;
    block.remove_prefix(run.end - run.start);
  }
  append(block);
}

void Document::add_events(std::span<Event> events, uint64_t block_offset) {
  constexpr size_t kLookAhead = 16;
  for (size_t i = 0; i < events.size(); ++i) {
    if (i + kLookAhead < events.size()) {
      // The text is in the cache of the core that parsed it.
      __builtin_prefetch(events[i + kLookAhead].name.data());
      __builtin_prefetch(events[i + kLookAhead].category.data());
    }
    events[i].offset += block_offset;
    trace_.add_event(events[i]);
  }
}

void Document::finish() {
  is_all_here_ = true;
  read_pending();
  if (is_lost_) return;
  if (is_in_object_ || !pending_.empty()) {
    context_.diagnostics.report(kCutOff, Place::byte(offset_ + pending_.size()));
  }
}

void Document::append(std::string_view text) {
  constexpr size_t kLargeItemBytes = size_t{64} * 1024;
  pending_ += text;
  const Limits& limits = context_.input.limits();
  if (pending_.size() < std::min<uint64_t>(size_to_retry_, limits.record)) return;
  read_pending();
  limits.check_record(pending_.size(), offset_);
  // An item is parsed from its start each time, so a large one waits until its text has doubled.
  size_to_retry_ = pending_.size() < kLargeItemBytes ? 0 : 2 * pending_.size();
}

void Document::read_pending() {
  size_t done = 0;
  while (!is_lost_ || find_next_item(done)) {
    JsonReader json(std::string_view(pending_).substr(done), offset_ + done);
    const bool is_at_end = json.at_end();
    done = json.offset() - offset_;
    if (is_at_end) break;
    try {
      read_item(json);
      done = json.offset() - offset_;
    } catch (const Damage& damage) {
      const std::optional<size_t> next = recover(damage, done);
      if (!next) break;
      done = *next;
    }
  }
  pending_.erase(0, done);
  offset_ += done;
}

// Returns where to go on after the item at `start`, or nothing if that takes more text.
std::optional<size_t> Document::recover(const Damage& damage, size_t start) {
  using Outcome = RepairedJson::Outcome;
  if (damage.is_cut_off() && !is_all_here_) return std::nullopt;
  const std::string_view text = std::string_view(pending_).substr(start);
  const bool is_member = part_ == Part::members || part_ == Part::stack_frames;
  if (part_ != Part::outside && (is_member || text.starts_with('{'))) {
    const RepairedJson repaired =
        repair_json(text, is_member ? JsonItem::member : JsonItem::element, is_all_here_);
    if (repaired.outcome == Outcome::cut_off && !is_all_here_) return std::nullopt;
    // A cut just after an escaped quote can leave what looks like a whole item.
    const bool may_be_cut = damage.is_cut_off() && repaired.input_size == text.size();
    if (repaired.outcome == Outcome::whole && !may_be_cut &&
        read_repaired(repaired.text, offset_ + start)) {
      return start + repaired.input_size;
    }
  }
  if (damage.is_cut_off()) return std::nullopt;

  context_.diagnostics.report(kDamaged, Place::byte(damage.offset()), damage.what());
  is_lost_ = true;
  if (part_ == Part::outside) part_ = Part::events;
  // Where a write was torn, the fault shows only once the next event has begun.
  const size_t brace = text.rfind('{', damage.offset() - offset_ - start);
  return start + (brace == kNotFound || brace == 0 ? 1 : brace);
}

bool Document::read_repaired(const std::string& text, uint64_t offset) {
  const std::string padded = text + ',';  // so that its last value is seen to end
  JsonReader json(padded, offset);
  try {
    read_item(json);
  } catch (const Damage&) {
    return false;
  }
  if (!is_lost_) context_.diagnostics.report(kRepaired, Place::byte(offset));
  return true;
}

// Moves on to what may be an item of this part, or to the start of another. Without either, it
// stops where to go on looking once there is more text.
bool Document::find_next_item(size_t& at) {
  constexpr size_t kTellingBytes = 64;
  for (; (at = pending_.find_first_of("{\"", at)) != kNotFound; ++at) {
    std::string_view text = std::string_view(pending_).substr(at, kTellingBytes);
    if (text.size() < kTellingBytes && !is_all_here_) return false;
    if (text.starts_with('{')) {
      if (has_top_level_key(text, "traceEvents")) {  // another run added its trace to the file
        part_ = Part::outside;
        is_lost_ = false;
        return true;
      }
      if ((part_ == Part::events || part_ == Part::samples) && starts_like_json(text)) return true;
    } else if (const auto key = is_in_object_ ? take_key(text) : std::nullopt) {
      // V8's profiles have samples too, but theirs are numbers.
      if (key == "traceEvents" || key == "stackFrames" ||
          (key == "samples" && starts_like_json(text))) {
        part_ = Part::members;
        is_lost_ = false;
        return true;
      }
      if (part_ == Part::stack_frames && trim_left(text).starts_with('{')) {
        is_lost_ = false;
        return true;
      }
    }
  }
  at = pending_.size();
  return false;
}

// An item has no effect until all of it is read, since it is read again if the text ends inside it.
void Document::read_item(JsonReader& json) {
  const bool is_in_braces = part_ == Part::members || part_ == Part::stack_frames;
  const bool is_comma = json.take(',');
  const bool is_end = !is_comma && part_ != Part::outside && json.take(is_in_braces ? '}' : ']');
  if ((is_comma && last_mark_ != 0) || (is_end && last_mark_ == ',')) {
    context_.diagnostics.report(kRepaired, Place::byte(json.offset() - 1));
  }
  const Part before = part_;
  if (is_end) {
    is_in_object_ = is_in_object_ && part_ != Part::members;
    part_ = is_in_object_ ? Part::members : Part::outside;
    has_ended_once_ = true;
  } else if (!is_comma) {
    switch (part_) {
      case Part::outside: read_start(json); break;
      case Part::members: read_member(json); break;
      case Part::stack_frames: trace_.read_stack_frame(json); break;
      default: read_event(json);
    }
  }
  const bool has_opened = !is_end && part_ != before;
  last_mark_ = is_comma ? ',' : has_opened ? '[' : '\0';
}

void Document::read_start(JsonReader& json) {
  JsonReader ahead = json;
  if (!ahead.take('{')) {
    json.expect('[', "an array of events");
    part_ = Part::events;
  } else if (has_ended_once_ && !ahead.take('}') && is_key_of_event(ahead.key())) {
    part_ = Part::events;  // another process went on writing after the first closed the array
  } else {
    json.take('{');
    is_in_object_ = true;
    part_ = Part::members;
  }
}

void Document::read_event(JsonReader& json) {
  EventParser parser;
  Event event;
  parser.parse(json, event);
  // After damage, an object may be only a part of the event that was lost.
  if (is_lost_ && (part_ == Part::events ? event.phase == 0 : event.time == kNoTime)) return;
  is_lost_ = false;
  part_ == Part::events ? trace_.add_event(event) : trace_.add_sample(event);
}

void Document::read_member(JsonReader& json) {
  const std::string key(json.key());
  if (key == "traceEvents" && json.take('[')) {
    part_ = Part::events;
  } else if (key == "samples" && json.take('[')) {
    part_ = Part::samples;
  } else if (key == "stackFrames" && json.take('{')) {
    part_ = Part::stack_frames;
  } else if (key == "otherData" && json.type() == JsonType::object) {
    trace_.read_other_data(json);
  } else {
    const JsonValue value(json);
    json.skip_warily();
    // A quote inside a string passes for its end, and only what follows shows that.
    if (value.is(JsonType::string) && !(is_all_here_ && json.at_end())) {
      JsonReader ahead = json;
      if (!ahead.take(',')) ahead.expect('}', "a comma or the end of an object");
    }
    if (key == "metadata") report_losses(value, context_.diagnostics);
    if (key == "systemTraceEvents" && value.is(JsonType::string) && !value.text().empty()) {
      context_.diagnostics.report(kSystemTrace, Place::byte(value.offset()));
    }
  }
}

}  // namespace flamekit::chrome_trace
