#include "formats/traces/chrome_trace/event.h"

#include <algorithm>

#include "base/text.h"
#include "formats/shared/json/json_repair.h"
#include "formats/shared/json/microseconds.h"
#include "formats/traces/chrome_trace/plain_members.h"

namespace flamekit::chrome_trace {
namespace {

// A short key as a number, so that a switch can tell the keys apart.
constexpr uint64_t packed(std::string_view key) {
  if (key.size() >= sizeof(uint64_t)) return 0;
  uint64_t number = key.size();
  for (const char c : key) number = number << 8 | static_cast<unsigned char>(c);
  return number;
}

// Empty unless the value is of this type.
std::string_view take_value(JsonReader& json, JsonType type) {
  const bool is_of_type = json.type() == type;
  const std::string_view start = json.rest();
  json.skip_warily();
  return is_of_type ? start.substr(0, start.size() - json.rest().size()) : "";
}

void read_args(JsonReader& json, Event& event) {
  const std::string_view args = take_value(json, JsonType::object);
  event.args_position = json.offset() - args.size() - event.offset;
  if (contains(args, ":")) event.args = args;
}

// Some tracers write 1 for true.
bool read_flag(JsonReader& json) {
  return json.type() == JsonType::boolean ? take_value(json, JsonType::boolean).ends_with("true")
                                          : read_scalar(json) == "1";
}

bool was_string(const JsonReader& json) { return *std::prev(json.rest().data()) == '"'; }

// JSON has one kind of number, so 1.0 and 1e0 are 1.
[[gnu::noinline]] std::optional<int64_t> parse_whole_number(std::string_view text) {
  const std::optional<Weight> number = Weight::parse(text);
  return number && *number == number->rounded() ? number->to_integer() : std::nullopt;
}

}  // namespace

bool has_member(std::string_view text, std::string_view key) {
  constexpr size_t kMostRepairedBytes = size_t{64} * 1024;
  if (has_top_level_key(text, key)) return true;
  text = text.substr(0, kMostRepairedBytes);
  return starts_like_json(text) && contains(text, key) &&
         has_top_level_key(repair_json(text, JsonItem::element, /*is_all=*/true).text, key);
}

std::string_view read_scalar(JsonReader& json) {
  switch (json.type()) {
    case JsonType::string: return json.string();
    case JsonType::number: return json.number();
    default: json.skip_warily(); return {};
  }
}

std::string_view EventParser::read_text(JsonReader& json) {
  const char* const start = json.rest().data();
  const std::string_view text = read_scalar(json);
  const bool is_in_place =
      std::less_equal()(start, text.data()) && std::less()(text.data(), json.rest().data());
  if (is_in_place || text.empty()) return text;
  if (!has_only_json_escapes({start, json.rest().data()}))
    json.fail("a backslash starts no escape");
  return unescaped_.emplace_front(text);
}

std::string_view EventParser::read_id(JsonReader& json) {
  const std::string_view text = read_text(json);
  if (was_string(json) || std::ranges::all_of(text, is_digit)) return text;
  const std::optional<int64_t> number = parse_whole_number(text);
  return number ? unescaped_.emplace_front(std::to_string(*number)) : text;
}

RareMembers& EventParser::rare_members_of(Event& event) {
  if (event.rare == &kNoRareMembers) event.rare = &rare_members_.emplace_front();
  return rare_members_.front();
}

TaskId EventParser::read_task(JsonReader& json) {
  const std::string_view text = read_text(json);
  if (const auto number = parse_integer<int64_t>(text)) return {*number};
  if (const auto number = was_string(json) ? std::nullopt : parse_whole_number(text))
    return {*number};
  return {.name = text};
}

void EventParser::read_scoped_id(JsonReader& json, Event& event) {
  if (json.type() != JsonType::object) return json.skip_warily();
  json.object([&](std::string_view key) {
    event.is_id_local = key == "local";
    rare_members_of(event).id = read_id(json);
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
    case packed("id"): rare_members_of(event).id = read_id(json); break;
    case packed("id2"): read_scoped_id(json, event); break;
    case packed("scope"): rare_members_of(event).id_scope = read_text(json); break;
    case packed("sf"): rare_members_of(event).stack_frame = read_id(json); break;
    case packed("stack"): rare_members_of(event).stack = take_value(json, JsonType::array); break;
    case packed("weight"): rare_members_of(event).weight = read_text(json); break;
    case packed("bp"): event.binds_to_enclosing = read_scalar(json) == "e"; break;
    case packed("bind_id"): rare_members_of(event).bind_id = read_id(json); break;
    case packed("flow_in"): event.flows_in = read_flag(json); break;
    default:
      if (key == "flow_out") {  // too long to be packed
        event.flows_out = read_flag(json);
      } else {
        json.type() == JsonType::number ? void(json.number()) : json.skip_warily();
      }
  }
}

[[gnu::flatten]] void EventParser::parse(JsonReader& json, Event& event) {
  json.expect('{', "an event");
  event.offset = json.offset() - 1;
  while (!json.take('}')) {
    event.is_empty = false;
    if (!read_plain_members(json, event)) read_member(json, json.key(), event);
    if (json.take(',')) continue;
    return json.expect('}', "a comma or the end of an event");
  }
  event.has_last_comma = !event.is_empty;
}

}  // namespace flamekit::chrome_trace
