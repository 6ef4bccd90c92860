#include "formats/shared/json/json_value.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit {

JsonValue::JsonValue(JsonReader& json) : offset_(json.offset()) {
  json.type();  // passes white space, and throws if no value follows
  text_ = json.rest();
  offset_ = json.offset();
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

JsonObject::JsonObject(JsonValue value) : offset_(value.offset()) {
  if (value) read_members(value.reader());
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
