// Reads JSON in place, a value at a time, as the caller asks for it.
//
// Profiles come cut off, larger than 4 GiB and with bytes that are not UTF-8, and their numbers
// need more digits than a double has. So this reader hands over all that precedes a fault, then
// throws Damage with its offset; and it gives numbers as text. What is skipped is checked only for
// balance.
#pragma once

#include <bit>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/damage.h"
#include "base/text.h"
#include "base/wide_text.h"

namespace flamekit {

enum class JsonType : uint8_t { object, array, string, number, boolean, null };

class JsonReader {
 public:
  // `offset` is where `text` starts in its file.
  explicit JsonReader(std::string_view text, uint64_t offset = 0)
      : at_(text.data()), end_(at_ + text.size()), end_offset_(offset + text.size()) {}

  uint64_t offset() const { return end_offset_ - static_cast<uint64_t>(end_ - at_); }
  std::string_view rest() const { return {at_, static_cast<size_t>(end_ - at_)}; }

  // True if only white space is left.
  bool at_end() {
    while (at_ != end_ && static_cast<unsigned char>(*at_) <= ' ') ++at_;
    return at_ == end_;
  }

  // Of the next value.
  JsonType type();

  // Calls `on_member(key)` with the reader at the member's value. A value that it does not read is
  // skipped. The key is valid until a string is read.
  template <class OnMember>
  void object(OnMember on_member) {
    expect('{', "an object");
    if (take('}')) return;
    do {
      const std::string_view name = key();
      read_or_skip([&] { on_member(name); });
    } while (take(','));
    expect('}', "a comma or the end of an object");
  }

  template <class OnElement>
  void array(OnElement on_element) {
    expect('[', "an array");
    if (take(']')) return;
    do {
      read_or_skip(on_element);
    } while (take(','));
    expect(']', "a comma or the end of an array");
  }

  // A view of the input if the string has no escapes, and otherwise valid until the next string.
  std::string_view string();

  // The digits as they stand, for `Weight::parse`.
  std::string_view number();

  // Also takes `12.0` and `1e3`.
  int64_t integer();

  bool boolean();
  bool take_null();
  void skip();

  // Also makes sure that escapes are JSON's, and that quotes and braces stand where they can.
  // Without that, one stray quote may take all that follows for a part of the value.
  void skip_warily();

  // Skips the next value, and returns a reader that stands before it, to read it later. If the
  // input ends inside the value, this reader is left at the end, and the other meets the cut.
  JsonReader defer();

  // Moves on until `depth` open brackets have closed, or else to where the text or its last whole
  // string ends. Returns how many are still open.
  size_t skip_brackets(size_t depth);

  // For a caller that has read some of `rest()` by itself.
  void advance_to(const char* at) { at_ = at; }

  // The parts of `object` and `array`, for a caller that cannot recurse or reads in blocks.
  bool take(char punctuation) {
    if (next() != punctuation) return false;
    ++at_;
    return true;
  }
  void expect(char punctuation, std::string_view noun) {
    if (!take(punctuation)) fail_to_find(noun);
  }
  std::string_view key() {
    const std::string_view name = string();
    expect(':', "a colon");
    return name;
  }

  [[noreturn]] void fail(const std::string& cause) const { throw Damage(offset(), cause); }

 private:
  char next() {
    if (at_ != end_ && *at_ > ' ') return *at_;  // as nearly always in compact JSON
    if (at_end()) run_out();
    return *at_;
  }

  template <class Read>
  void read_or_skip(const Read& read) {
    next();
    const char* const value = at_;
    read();
    if (at_ == value) skip();
  }

  [[noreturn]] void run_out() const;
  [[noreturn]] void fail_to_find(std::string_view noun) const;

  bool take_word(std::string_view word);
  const char* find_end_of_string(const char* at) const;
  const char* end_of_string(const char* at) const;
  const char* end_of_checked_string(const char* at);
  void skip_container();
  void skip_container_warily();
  std::string_view unescape(const char* start);
  char32_t take_code_point();

  const char* at_;
  const char* end_;
  uint64_t end_offset_;
  std::string unescaped_;
};

// A trace is mostly short strings and numbers, for which a call would cost as much as the work.

// The first quote or backslash, or else `end`.
inline const char* find_string_stop(const char* at, const char* end) {
  for (; end - at >= 16; at += 16) {
    const Bytes16 bytes = bytes_at(at);
    const uint32_t stops = bits_of((bytes == '"') | (bytes == '\\'));
    if (stops != 0) return at + std::countr_zero(stops);
  }
  while (at != end && *at != '"' && *at != '\\') ++at;
  return at;
}

inline JsonType JsonReader::type() {
  switch (const char first = next()) {
    case '{': return JsonType::object;
    case '[': return JsonType::array;
    case '"': return JsonType::string;
    case 't':
    case 'f': return JsonType::boolean;
    case 'n': return JsonType::null;
    default:
      if (!is_digit(first) && first != '-') fail_to_find("a value");
      return JsonType::number;
  }
}

inline std::string_view JsonReader::string() {
  expect('"', "a string");
  const char* const start = at_;
  at_ = find_string_stop(at_, end_);
  if (at_ == end_ || *at_ != '"') return unescape(start);
  return {start, static_cast<size_t>(at_++ - start)};
}

inline std::string_view JsonReader::number() {
  if (const char first = next(); !is_digit(first) && first != '-') fail_to_find("a number");
  const auto is_mark = [](char c) {
    return c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E';
  };
  const char* stop = at_ + 1;
  while (stop != end_ && (is_digit(*stop) || is_mark(*stop))) ++stop;
  if (stop == end_) run_out();  // more digits may have followed
  return {std::exchange(at_, stop), stop};
}

// True if every backslash in the text between a string's quotes starts one of JSON's escapes.
bool has_only_json_escapes(std::string_view text);

// True if `text` starts as an object with members, or as an array of objects, does.
bool starts_like_json(std::string_view text);

// In the object that `head` starts, as far as that goes.
bool has_top_level_key(std::string_view head, std::string_view key);

}  // namespace flamekit
