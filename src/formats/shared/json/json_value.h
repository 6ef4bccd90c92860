// The values of a JSON document, for formats whose parts refer to one another and may come in any
// order.
//
// A value is only a place in the text or the JsonFile, which must outlive it; it is parsed when it
// is asked for. A missing value is null. A value of the wrong type throws Damage. In a document
// that is cut off, all that precedes the cut can be read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/shared/json/json_file.h"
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

  // Of an object or an array, it may have only the first bracket, unless this value is `whole()`.
  JsonReader reader() const { return JsonReader(text_.empty() ? "null" : text_, offset_); }

  // The same value, with all of its text in memory.
  JsonValue whole() const { return is_left_in_file_ ? loaded() : *this; }

  // The same object or array, to be used after the next element has been read.
  JsonValue lasting() const;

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

  // Calls `on_element` with each of `JsonElements`.
  template <class OnElement>
  void for_each(OnElement on_element) const;

  [[noreturn]] void fail(const std::string& cause) const { throw Damage(offset_, cause); }

 private:
  friend class JsonElements;
  friend class JsonObject;

  // The next value, which `json` consumes. `file` is null unless the stream reads from it.
  JsonValue(JsonStream& json, JsonFile* file);

  JsonStream stream() const;
  JsonValue loaded() const;
  uint64_t natural_64() const;

  std::string_view text_;  // from the value to the end of what is in memory
  uint64_t offset_;
  JsonFile* file_ = nullptr;  // null if the text lasts
  bool is_left_in_file_ = false;
};

// The elements of an array; null has none. Each is valid, with all that is in it, until the next.
class JsonElements {
 public:
  explicit JsonElements(JsonValue array);

  std::optional<JsonValue> next();

  uint64_t offset() const { return json_.offset(); }

 private:
  JsonStream json_;
  JsonFile* file_;
  bool is_first_ = true;
  bool has_ended_;
};

template <class OnElement>
void JsonValue::for_each(OnElement on_element) const {
  JsonElements elements(*this);
  while (const std::optional<JsonValue> element = elements.next()) on_element(*element);
}

class JsonObject {
 public:
  using Member = std::pair<std::string, JsonValue>;

  // Null has no members. A fault ends the members, and waits for `check_whole`.
  explicit JsonObject(JsonValue value = JsonValue());
  explicit JsonObject(std::string_view document, uint64_t offset = 0);
  explicit JsonObject(JsonFile& file);

  JsonValue operator[](std::string_view key) const;
  JsonValue required(std::string_view key) const;
  const std::vector<Member>& members() const { return members_; }
  uint64_t offset() const { return offset_; }

  bool is_whole() const { return !fault_; }
  void check_whole() const;

 private:
  void read_members(JsonReader json);
  void read_members(JsonFile& file);

  std::vector<Member> members_;
  std::optional<Damage> fault_;
  uint64_t offset_;
};

}  // namespace flamekit
