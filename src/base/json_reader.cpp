#include "base/json_reader.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "base/unicode.h"

namespace flamekit {
namespace {

char unescaped_letter(char letter) {
  constexpr std::string_view kLetters = "bfnrt";
  constexpr std::string_view kMeanings = "\b\f\n\r\t";
  const size_t found = kLetters.find(letter);
  return found == kNotFound ? letter : kMeanings[found];
}

const char* past_digits(const char* at, const char* end) {
  while (at != end && is_digit(*at)) ++at;
  return at;
}

bool is_escape_letter(char letter) {
  return std::string_view(R"("\/bfnrtu)").find(letter) != kNotFound;
}

}  // namespace

bool has_only_json_escapes(std::string_view text) {
  for (size_t at = text.find('\\'); at != kNotFound; at = text.find('\\', at + 2)) {
    if (at + 1 == text.size() || !is_escape_letter(text[at + 1])) return false;
    if (text[at + 1] != 'u') continue;
    const std::string_view digits = text.substr(at + 2, 4);
    if (digits.size() < 4 || !parse_integer<uint16_t>(digits, 16)) return false;
  }
  return true;
}

void JsonReader::run_out() const { throw Damage::cut_off(end_offset_); }

void JsonReader::fail_to_find(std::string_view noun) const {
  fail(std::string("expected ").append(noun).append(" in the JSON"));
}

std::string_view JsonReader::unescape(const char* start) {
  unescaped_.clear();
  for (;; start = at_, at_ = find_string_stop(at_, end_)) {
    unescaped_.append(start, at_);
    if (at_ == end_) run_out();
    if (*at_++ == '"') return unescaped_;
    if (at_ == end_) run_out();
    if (const char letter = *at_++; letter == 'u') {
      append_utf8(unescaped_, take_code_point());
    } else {
      if (!is_escape_letter(letter)) unescaped_ += '\\';  // as in a Windows path
      unescaped_ += unescaped_letter(letter);
    }
  }
}

char32_t JsonReader::take_code_point() {
  const auto take_unit = [this]() -> char32_t {
    if (end_ - at_ < 4) run_out();
    const auto unit = parse_integer<uint16_t>({at_, 4}, 16);
    if (!unit) fail_to_find("four hexadecimal digits");
    at_ += 4;
    return *unit;
  };
  const char32_t high = take_unit();
  if (high < 0xd800 || high > 0xdfff) return high;
  if (high >= 0xdc00 || !rest().starts_with("\\u")) return kReplacementCharacter;
  const char* const second = at_;
  at_ += 2;
  const char32_t low = take_unit();
  if (low >= 0xdc00 && low <= 0xdfff) return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
  at_ = second;
  return kReplacementCharacter;
}

int64_t JsonReader::integer() {
  // Nearly all are a few plain digits, for which one pass is enough and nothing can overflow.
  constexpr ptrdiff_t kSafeDigits = 18;
  next();
  const char* const limit = at_ + std::min(end_ - at_ - 1, kSafeDigits);
  const char* stop = at_;
  int64_t plain = 0;
  for (; stop != limit && is_digit(*stop); ++stop) plain = plain * 10 + (*stop - '0');
  if (stop != at_ && (*stop == ',' || *stop == ']' || *stop == '}')) {
    at_ = stop;
    return plain;
  }

  const std::string_view digits = number();
  if (const auto whole = parse_integer<int64_t>(digits)) return *whole;
  const double value = parse_real(digits).value_or(NAN);
  if (value != std::floor(value) || std::abs(value) >= 0x1p63) fail_to_find("a 64-bit integer");
  return static_cast<int64_t>(value);
}

bool JsonReader::take_word(std::string_view word) {
  if (next() != word.front()) return false;
  if (rest().size() < word.size()) run_out();
  if (!rest().starts_with(word)) fail_to_find("a value");
  at_ += word.size();
  return true;
}

bool JsonReader::boolean() {
  if (take_word("true")) return true;
  if (!take_word("false")) fail_to_find("true or false");
  return false;
}

bool JsonReader::take_null() { return take_word("null"); }

// Null if the text ends first.
inline const char* JsonReader::find_end_of_string(const char* at) const {
  for (++at;; at += 2) {
    at = find_string_stop(at, end_);
    if (at != end_ && *at == '"') return at + 1;
    if (end_ - at < 2) return nullptr;
  }
}

const char* JsonReader::end_of_string(const char* at) const {
  const char* const end = find_end_of_string(at);
  if (end == nullptr) run_out();
  return end;
}

size_t JsonReader::skip_brackets(size_t depth) {
  // In ASCII, a square bracket is a curly one without this bit.
  constexpr char kCurly = 0x20;
  const char* at = at_;
  while (depth > 0 && at != end_) {
    if (end_ - at >= 16) {
      const Bytes16 bytes = bytes_at(at);
      const uint32_t marks =
          bits_of((bytes == '"') | ((bytes | kCurly) == '{') | ((bytes | kCurly) == '}'));
      at += std::countr_zero(marks | 1U << 15);
    }
    if (*at == '"') {
      const char* const after = find_end_of_string(at);
      if (after == nullptr) break;
      at = after;
      continue;
    }
    if ((*at | kCurly) == '{') ++depth;
    if ((*at | kCurly) == '}') --depth;
    ++at;
  }
  at_ = at;
  return depth;
}

void JsonReader::skip_container() {
  ++at_;
  if (skip_brackets(1) > 0) run_out();
}

void JsonReader::skip() {
  switch (type()) {
    case JsonType::object:
    case JsonType::array: skip_container(); break;
    case JsonType::string: at_ = end_of_string(at_); break;
    case JsonType::number: number(); break;
    case JsonType::boolean: boolean(); break;
    case JsonType::null: take_null(); break;
  }
}

inline const char* JsonReader::end_of_checked_string(const char* at) {
  const char* const stop = find_string_stop(at + 1, end_);
  if (stop != end_ && *stop == '"') return stop + 1;
  const char* const end = end_of_string(at);
  at_ = at;
  if (!has_only_json_escapes({stop, end - 1})) fail("a backslash starts no escape");
  return end;
}

void JsonReader::skip_container_warily() {
  const char* at = at_;
  size_t depth = 0;
  uint64_t objects = 0;  // a bit for each of the innermost containers
  char before = ':';
  const auto refuse = [&](std::string_view expected) {
    at_ = at;
    fail_to_find(expected);
  };
  for (;;) {
    if (at == end_) run_out();
    const char c = *at;
    if (c == ':' || c == ',') {
      ++at;
    } else if (c == '}' || c == ']') {
      ++at;
      objects >>= 1;
      if (--depth == 0) break;
    } else if (static_cast<unsigned char>(c) <= ' ') {
      ++at;
      continue;
    } else if (before == '"') {
      refuse("a comma");
    } else if (c == '"') {
      at = end_of_checked_string(at);
    } else if (c == '{' || c == '[') {
      if ((objects & 1) != 0 && before != ':') refuse("a key");
      ++at;
      objects = objects << 1 | (c == '{' ? 1U : 0U);
      ++depth;
    } else {
      at = past_digits(at + 1, end_);
    }
    before = c;
  }
  at_ = at;
}

void JsonReader::skip_warily() {
  switch (type()) {
    case JsonType::object:
    case JsonType::array: skip_container_warily(); break;
    case JsonType::string: at_ = end_of_checked_string(at_); break;
    default: skip();
  }
}

JsonReader JsonReader::defer() {
  next();
  JsonReader later(rest(), offset());
  try {
    skip();
  } catch (const Damage& damage) {
    if (!damage.is_cut_off()) throw;
    at_ = end_;
  }
  return later;
}

bool starts_like_json(std::string_view text) {
  const auto take_mark = [&text] {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    const std::string_view mark = text.substr(0, 1);
    text.remove_prefix(mark.size());
    return mark;
  };
  const std::string_view first = take_mark();
  std::string_view second = take_mark();
  if (first == "[" && second == ",") second = take_mark();  // a comma before every element
  return (first == "{" && second == "\"") || (first == "[" && second == "{");
}

bool has_top_level_key(std::string_view head, std::string_view key) {
  if (!starts_like_json(head)) return false;
  bool is_found = false;
  try {
    JsonReader json(head);
    if (json.type() == JsonType::object) json.object([&](auto name) { is_found |= name == key; });
  } catch (const Damage&) {
    // A head usually ends in the middle of a value.
  }
  return is_found;
}

}  // namespace flamekit
