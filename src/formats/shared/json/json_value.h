// The values of a JSON document in memory, for formats whose parts refer to one another and may
// come in any order.
//
// A value is only a place in the text, which must outlive it; it is parsed when it is asked for.
// A missing value is null. A value of the wrong type throws Damage. In a document that is cut off,
// all that precedes the cut can be read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json_reader.h"
#include "model/units.h"

namespace flamekit {

class JsonValue {
 public:
  // A missing value, for which the byte at `offset` is blamed.
  explicit JsonValue(uint64_t offset = 0) : offset_(offset) {}

  // The next value, which `json` does not consume.
  explicit JsonValue(JsonReader& json);

  explicit operator bool() const { return !text_.empty() && text_.front() != 'n'; }
  bool is(JsonType type) const { return reader().type() == type; }
  uint64_t offset() const { return offset_; }
  JsonReader reader() const { return JsonReader(text_.empty() ? "null" : text_, offset_); }

  // Null gives an empty string or a zero.
  std::string text() const { return *this ? std::string(reader().string()) : ""; }
  bool is_true() const { return *this && reader().boolean(); }

  // Zero for whatever does not fit, such as the -1 that stands for an unknown line or address.
  template <class Integer>
  Integer natural() const {
    const uint64_t value = natural_64();
    return std::in_range<Integer>(value) ? static_cast<Integer>(value) : 0;
  }

  // Into a table of `size` entries, each of which is a `noun`. Null and -1 are no index.
  size_t index(size_t size, std::string_view noun) const;
  std::optional<size_t> optional_index(size_t size, std::string_view noun) const;

  // Times ten to the power `shift`.
  Weight decimal(int shift = 0) const;

  // The nearest whole nanosecond to `origin` plus the decimal.
  Nanoseconds time(int shift, Weight origin = {}) const;

  // Null has no elements.
  template <class OnElement>
  void for_each(OnElement on_element) const {
    JsonReader json = reader();
    if (*this) json.array([&] { on_element(JsonValue(json)); });
  }

  [[noreturn]] void fail(const std::string& cause) const { throw Damage(offset_, cause); }

 private:
  uint64_t natural_64() const;

  std::string_view text_;  // from the value to the end of the document
  uint64_t offset_;
};

class JsonObject {
 public:
  using Member = std::pair<std::string, JsonValue>;

  // Null has no members. A fault ends the members, and waits for `check_whole`.
  explicit JsonObject(JsonValue value = JsonValue());
  explicit JsonObject(std::string_view document, uint64_t offset = 0);

  JsonValue operator[](std::string_view key) const;
  JsonValue required(std::string_view key) const;
  const std::vector<Member>& members() const { return members_; }
  uint64_t offset() const { return offset_; }

  bool is_whole() const { return !fault_; }
  void check_whole() const;

 private:
  void read_members(JsonReader json);

  std::vector<Member> members_;
  std::optional<Damage> fault_;
  uint64_t offset_;
};

}  // namespace flamekit
