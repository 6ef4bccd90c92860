#include "formats/shared/json/json_value.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit {

JsonValue::JsonValue(JsonReader& json) : offset_(json.offset()) {
  json.type();  // passes white space, and throws if no value follows
  text_ = json.rest();
  offset_ = json.offset();
}

JsonValue::JsonValue(JsonStream& json, JsonFile* file) : file_(file) {
  const JsonType type = json.type();
  offset_ = json.offset();
  const std::optional<std::string_view> text = json.pass_value();
  text_ = text.value_or(type == JsonType::object ? "{" : "[");
  is_left_in_file_ = !text;
}

JsonStream JsonValue::stream() const {
  return is_left_in_file_ ? file_->stream_from(offset_) : JsonStream(reader());
}

JsonValue JsonValue::lasting() const {
  if (file_ == nullptr || !(is(JsonType::object) || is(JsonType::array))) return *this;
  JsonValue same = *this;
  same.text_ = is(JsonType::object) ? "{" : "[";
  same.is_left_in_file_ = true;
  return same;
}

JsonValue JsonValue::loaded() const {
  JsonValue same(offset_);
  same.text_ = stream().read([&](JsonReader& json) {
    const std::string_view start = json.rest();
    json.skip();
    return file_->keep(start.substr(0, start.size() - json.rest().size()));
  });
  return same;
}

uint64_t JsonValue::natural_64() const {
  if (!*this) return 0;
  if (const auto plain = parse_integer<uint64_t>(reader().number())) return *plain;
  const Int128 whole = Weight::parse(reader().number()).value_or(Weight()).digits(0);
  return whole > 0 && whole <= UINT64_MAX ? static_cast<uint64_t>(whole) : 0;
}

std::optional<size_t> JsonValue::optional_index(size_t size, std::string_view noun) const {
  const int64_t value = *this ? reader().integer() : -1;
  if (value == -1) return std::nullopt;
  if (static_cast<uint64_t>(value) >= size) fail(fmt::format("there is no {} {}", noun, value));
  return value;
}

size_t JsonValue::index(size_t size, std::string_view noun) const {
  const std::optional<size_t> found = optional_index(size, noun);
  if (!found) fail(fmt::format("the index of a {} is missing", noun));
  return *found;
}

Weight JsonValue::decimal(int shift) const {
  const std::optional<Weight> value = Weight::parse(reader().number(), shift);
  if (!value) fail("a number is malformed or too large");
  return *value;
}

Nanoseconds JsonValue::time(int shift, Weight origin) const {
  const std::optional<int64_t> whole = (origin + decimal(shift)).rounded().to_integer();
  if (!whole || *whole == INT64_MIN) fail("a time is out of range");
  return *whole;
}

JsonElements::JsonElements(JsonValue array)
    : json_(array.stream()), file_(array.file_), has_ended_(!array) {
  if (!has_ended_) json_.expect('[', "an array");
}

std::optional<JsonValue> JsonElements::next() {
  if (has_ended_) return std::nullopt;
  if (std::exchange(is_first_, false)) {
    has_ended_ = json_.take(']');
  } else if (!json_.take(',')) {
    json_.expect(']', "a comma or the end of an array");
    has_ended_ = true;
  }
  if (has_ended_) return std::nullopt;
  return JsonValue(json_, file_);
}

JsonObject::JsonObject(JsonValue value) : offset_(value.offset()) {
  if (value.is_left_in_file_) {
    read_members(*value.file_);
  } else if (value) {
    read_members(value.reader());
    for (Member& member : members_) member.second.file_ = value.file_;
  }
}

JsonObject::JsonObject(JsonFile& file) : offset_(0) {
  const std::optional<std::string_view> text = file.text();
  text ? read_members(JsonReader(*text)) : read_members(file);
}

// Its members must outlast the window, so the small ones are copied, and the others left in the
// file.
void JsonObject::read_members(JsonFile& file) {
  try {
    JsonStream json = file.stream_from(offset_);
    json.object([&](std::string_view key) {
      JsonValue value = JsonValue(json, &file).lasting();
      // A number is whole only if something follows it.
      if (!value.is_left_in_file_) {
        value.text_ = file.keep(value.text_.substr(0, json.offset() - value.offset_ + 1));
      }
      members_.emplace_back(key, value);
    });
  } catch (const Damage& damage) {
    fault_ = damage;
  }
}

JsonObject::JsonObject(std::string_view document, uint64_t offset) : offset_(offset) {
  read_members(JsonReader(document, offset));
}

void JsonObject::read_members(JsonReader json) {
  try {
    json.object([&](std::string_view key) { members_.emplace_back(key, JsonValue(json)); });
  } catch (const Damage& damage) {
    fault_ = damage;
  }
}

JsonValue JsonObject::operator[](std::string_view key) const {
  for (const auto& [name, value] : members_) {
    if (name == key) return value;
  }
  return JsonValue(offset_);
}

JsonValue JsonObject::required(std::string_view key) const {
  const JsonValue value = (*this)[key];
  if (value) return value;
  check_whole();
  value.fail(fmt::format("an object lacks its \"{}\"", key));
}

void JsonObject::check_whole() const {
  if (fault_) throw Damage(*fault_);
}

}  // namespace flamekit
