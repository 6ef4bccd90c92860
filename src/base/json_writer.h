// Builds compact JSON. The text is valid UTF-8 whatever bytes the strings hold, and has no `<`, `>`
// or `&`, so it can stand inside XML or HTML as it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace flamekit {

class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }

  JsonWriter& key(std::string_view name);
  JsonWriter& string(std::string_view text);
  JsonWriter& integer(int64_t value);
  JsonWriter& number(double value);
  JsonWriter& boolean(bool value) { return literal(value ? "true" : "false"); }
  JsonWriter& null() { return literal("null"); }

  // A value that is JSON already, such as an exact decimal.
  JsonWriter& literal(std::string_view json);

  // Hands over the text so far, so that a large document need not be held whole.
  std::string take() { return std::exchange(text_, {}); }

  const std::string& text() const { return text_; }

 private:
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  void start_value();

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace flamekit
