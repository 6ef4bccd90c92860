#include "formats/traces/chrome_trace/event.h"

#include "base/text.h"
#include "formats/shared/json/microseconds.h"

namespace flamekit::chrome_trace {
namespace {

// A short key as a number, so that a switch can tell the keys apart.
constexpr uint64_t packed(std::string_view key) {
  if (key.size() >= sizeof(uint64_t)) return 0;
  uint64_t number = key.size();
  for (const char c : key) number = number << 8 | static_cast<unsigned char>(c);
  return number;
}

void read_args(JsonReader& json, Event& event) {
  if (json.type() != JsonType::object) return json.skip();
  const std::string_view start = json.rest();
  event.args_position = json.offset() - event.offset;
  json.skip();
  const std::string_view args = start.substr(0, start.size() - json.rest().size());
  if (contains(args, "\"")) event.args = args;
}

}  // namespace

std::string_view read_scalar(JsonReader& json) {
  switch (json.type()) {
    case JsonType::string: return json.string();
    case JsonType::number: return json.number();
    default: json.skip(); return {};
  }
}

std::string_view EventParser::read_text(JsonReader& json) {
  const char* const start = json.rest().data();
  const std::string_view text = read_scalar(json);
  const bool is_in_place =
      std::less_equal()(start, text.data()) && std::less()(text.data(), json.rest().data());
  return is_in_place || text.empty() ? text : unescaped_.emplace_front(text);
}

TaskId EventParser::read_task(JsonReader& json) {
  const std::string_view text = read_text(json);
  if (const auto number = parse_integer<int64_t>(text)) return {*number};
  return {.name = text};
}

void EventParser::read_scoped_id(JsonReader& json, Event& event) {
  if (json.type() != JsonType::object) return json.skip();
  json.object([&](std::string_view key) {
    event.is_id_local = key == "local";
    event.id = read_text(json);
  });
}

void EventParser::read_member(JsonReader& json, std::string_view key, Event& event) {
  switch (packed(key)) {
    case packed("ph"): {
      const std::string_view phase = read_scalar(json);
      event.phase = phase.size() == 1 ? phase.front() : '\0';
      break;
    }
    case packed("ts"): event.time = parse_microseconds(read_scalar(json)); break;
    case packed("dur"): event.duration = parse_microseconds(read_scalar(json)); break;
    case packed("pid"): event.pid = read_task(json); break;
    case packed("tid"): event.tid = read_task(json); break;
    case packed("name"): event.name = read_text(json); break;
    case packed("cat"): event.category = read_text(json); break;
    case packed("args"): read_args(json, event); break;
    case packed("id"): event.id = read_text(json); break;
    case packed("id2"): read_scoped_id(json, event); break;
    case packed("scope"): event.id_scope = read_text(json); break;
    case packed("sf"): event.stack_frame = read_text(json); break;
    case packed("weight"): event.weight = read_text(json); break;
    default: json.skip();
  }
}

// As one function, it keeps the reader's position in a register.
[[gnu::flatten]] Event EventParser::parse(JsonReader& json) {
  json.expect('{', "an event");
  Event event{.offset = json.offset() - 1};
  // Traces are often written by hand, and a comma before the brace does no harm.
  while (!json.take('}')) {
    event.is_empty = false;
    read_member(json, json.key(), event);
    if (json.take(',')) continue;
    json.expect('}', "a comma or the end of an event");
    break;
  }
  return event;
}

}  // namespace flamekit::chrome_trace
