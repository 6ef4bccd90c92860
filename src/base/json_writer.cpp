#include "base/json_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/unicode.h"

namespace flamekit {
namespace {

// JSON may end up inside XML or HTML, or at a terminal.
bool is_markup(char32_t c) { return c == '<' || c == '>' || c == '&'; }
bool needs_code_escape(char32_t c) { return is_markup(c) || printable_form(c) != c; }

bool is_plain(char c) {
  return c >= ' ' && c < 0x7f && c != '"' && c != '\\' && !is_markup(static_cast<char32_t>(c));
}

}  // namespace

void JsonWriter::start_value() {
  if (needs_comma_) text_ += ',';
  needs_comma_ = true;
}

JsonWriter& JsonWriter::open(char bracket) {
  start_value();
  text_ += bracket;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) {
  string(name);
  text_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  start_value();
  text_ += '"';
  while (!text.empty()) {
    const auto plain = static_cast<size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    text_ += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;

    const char32_t character = take_character(text);
    if (needs_code_escape(character)) {
      text_ += fmt::format("\\u{:04x}", static_cast<uint32_t>(character));
      continue;
    }
    if (character == '"' || character == '\\') text_ += '\\';
    append_utf8(text_, character);
  }
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::integer(int64_t value) {
  const fmt::format_int digits(value);
  return literal({digits.data(), digits.size()});
}

JsonWriter& JsonWriter::number(double value) {
  return std::isfinite(value) ? literal(fmt::format("{}", value)) : null();
}

JsonWriter& JsonWriter::literal(std::string_view json) {
  start_value();
  text_ += json;
  return *this;
}

}  // namespace flamekit
