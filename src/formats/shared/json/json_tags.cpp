#include "formats/shared/json/json_tags.h"

#include "base/text.h"

namespace flamekit {
namespace {

// Deeper values become strings, since the programs that read them recurse.
constexpr size_t kMostJsonDepth = 32;

bool is_strict_number(std::string_view text) {
  const auto take_digits = [&text] {
    const size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
    text.remove_prefix(count);
    return count;
  };
  take_prefix(text, "-");
  if (!take_prefix(text, "0") && take_digits() == 0) return false;
  if (take_prefix(text, ".") && take_digits() == 0) return false;
  if (take_prefix(text, "e") || take_prefix(text, "E")) {
    if (!take_prefix(text, "+")) take_prefix(text, "-");
    if (take_digits() == 0) return false;
  }
  return text.empty();
}

// Of an object or an array, only the opening bracket. Its closing one is added to `closers`.
void copy_start_of_value(JsonReader& from, JsonWriter& to, std::string& closers) {
  switch (from.type()) {
    case JsonType::object:
      from.take('{');
      to.begin_object();
      closers += '}';
      break;
    case JsonType::array:
      from.take('[');
      to.begin_array();
      closers += ']';
      break;
    case JsonType::string: to.string(from.string()); break;
    case JsonType::boolean: to.boolean(from.boolean()); break;
    case JsonType::null:
      from.take_null();
      to.null();
      break;
    case JsonType::number: {
      const std::string_view digits = from.number();
      is_strict_number(digits) ? to.literal(digits) : to.string(digits);
    }
  }
}

void copy_value(JsonReader& from, JsonWriter& to) {
  std::string closers;
  copy_start_of_value(from, to, closers);
  for (bool is_first = true; !closers.empty();) {
    const size_t depth = closers.size();
    const bool is_in_object = closers.back() == '}';
    if (depth > kMostJsonDepth) from.fail("a value is too deep");
    if (from.take(closers.back())) {
      is_in_object ? to.end_object() : to.end_array();
      closers.pop_back();
    } else {
      if (!is_first) from.expect(',', "a comma");
      if (is_in_object) to.key(from.key());
      copy_start_of_value(from, to, closers);
    }
    is_first = closers.size() > depth;
  }
}

std::optional<std::string> checked_json(std::string_view text) {
  const std::string padded = std::string(text) + ' ';  // so that a number is seen to end
  JsonReader from(padded);
  JsonWriter to;
  try {
    copy_value(from, to);
  } catch (const Damage&) {
    return std::nullopt;
  }
  return from.at_end() ? std::optional(to.take()) : std::nullopt;
}

}  // namespace

TagInfo read_json_tag(JsonReader& json, std::string_view name) {
  switch (json.type()) {
    case JsonType::string: return {name, json.string(), TagKind::text};
    case JsonType::boolean: return {name, json.boolean() ? "true" : "false", TagKind::boolean};
    case JsonType::number: {
      const std::string_view digits = json.number();
      const bool is_integer = parse_integer<int64_t>(digits) || parse_integer<uint64_t>(digits);
      return {name, digits, is_integer ? TagKind::integer : TagKind::real};
    }
    default: {
      const std::string_view start = json.rest();
      json.skip();
      return {name, start.substr(0, start.size() - json.rest().size()), TagKind::json};
    }
  }
}

TagSetId read_json_tags(JsonReader& json, TagMaker& tags, TagSetId rest) {
  std::string name;  // reading the value may overwrite the key
  json.object([&](std::string_view key) {
    name = key;
    rest = tags.tag(rest, read_json_tag(json, name));
  });
  return rest;
}

void write_tag_value(JsonWriter& json, const TagInfo& tag) {
  if (tag.kind == TagKind::text) {
    json.string(tag.value);
  } else if (is_strict_number(tag.value)) {
    json.literal(tag.value);
  } else {
    const std::optional<std::string> checked = checked_json(tag.value);
    checked ? json.literal(*checked) : json.string(tag.value);
  }
}

}  // namespace flamekit
