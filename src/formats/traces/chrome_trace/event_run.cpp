#include "formats/traces/chrome_trace/event_run.h"

#include "base/text.h"

namespace flamekit::chrome_trace {
namespace {

// The next object with members that follows another object.
size_t find_sibling_object(std::string_view text, size_t from) {
  while ((from = text.find('}', from)) != kNotFound) {
    from = text.find_first_not_of(", \t\r\n", from + 1);
    if (from != kNotFound && text[from] == '{' && starts_like_json(text.substr(from))) break;
  }
  return from;
}

// Stops after the first object if that is no event.
void parse_run(JsonReader& json, EventRun& run, size_t& count) {
  // Copying many blank events at once is quicker than making each, and they are parsed in place.
  const std::vector<Event> blanks(32);
  do {
    if (count == run.events.size())
      run.events.insert(run.events.end(), blanks.begin(), blanks.end());
    Event& event = run.events[count];
    run.parser.parse(json, event);
    if (event.phase == 0 && count == 0) return run.events.clear();
    ++count;
    run.end = json.offset();
    json.take(',');
  } while (json.type() == JsonType::object);
}

}  // namespace

EventRun guess_events(std::string_view block) {
  constexpr size_t kUsualEventBytes = 128;
  EventRun run;
  run.events.reserve(block.size() / kUsualEventBytes);
  size_t count = 0;  // of the events that are whole
  size_t start = find_sibling_object(block, 0);
  try {
    while (start != kNotFound) {
      run.start = run.end = start;
      JsonReader json(block.substr(start), start);
      parse_run(json, run, count);
      start = count == 0 ? find_sibling_object(block, json.offset() - 1) : kNotFound;
    }
  } catch (const Damage&) {
    // Usually the block's end. Whatever it is, the reader of the whole will meet it again.
  }
  run.events.resize(count);
  return run;
}

}  // namespace flamekit::chrome_trace
