// Small operations on views of ASCII-structured text. None depends on the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flamekit {

inline constexpr size_t kNotFound = std::string_view::npos;

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c); }
constexpr bool is_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
inline bool is_capitalised(std::string_view word) {
  return !word.empty() && is_upper(word.front());
}
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool is_hex(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

// True if `text` is not empty and each of its bytes passes.
template <class Test>
constexpr bool consists_of(std::string_view text, Test test) {
  return !text.empty() && std::all_of(text.begin(), text.end(), test);
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != kNotFound;
}

constexpr bool starts_with_any(std::string_view text,
                               std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [text](std::string_view prefix) { return text.starts_with(prefix); });
}

constexpr std::string_view trim_left(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim_right(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) { return trim_left(trim_right(text)); }

// The `take_` functions remove what they match from `text`.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

constexpr bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

// Takes the separator too. Without one, takes everything.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const size_t end = text.find(separator);
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(end == kNotFound ? text.size() : end + 1);
  return taken;
}

// The next line, without its LF or CRLF.
constexpr std::string_view take_line(std::string_view& text) {
  std::string_view line = take_until(text, '\n');
  take_suffix(line, "\r");
  return line;
}

// The next run of bytes that are not blank, skipping the blanks before it.
constexpr std::string_view take_word(std::string_view& text) {
  text = trim_left(text);
  size_t size = 0;
  while (size < text.size() && !is_blank(text[size])) ++size;
  const std::string_view word = text.substr(0, size);
  text.remove_prefix(size);
  return word;
}

// The mirror of `take_word`: the blanks before the word stay in `text`.
constexpr std::string_view take_last_word(std::string_view& text) {
  text = trim_right(text);
  size_t start = text.size();
  while (start > 0 && !is_blank(text[start - 1])) --start;
  const std::string_view word = text.substr(start);
  text.remove_suffix(word.size());
  return word;
}

// Fails unless all of `text` is one number that fits.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

// Hexadecimal if it starts with `0x`.
template <class Integer>
std::optional<Integer> parse_decimal_or_hex(std::string_view text) {
  const int base = take_prefix(text, "0x") ? 16 : 10;
  return parse_integer<Integer>(text, base);
}

std::optional<double> parse_real(std::string_view text);

// What follows the last slash or backslash.
std::string_view base_name(std::string_view path);

// Where the bracket that ends `text` opens, or `kNotFound`.
size_t find_opening(std::string_view text, char open, char close);

struct Bracketed {
  std::string_view before;
  std::string_view inside;
};

// Of a text that ends with a bracket, such as `name (inside)`.
std::optional<Bracketed> split_last_brackets(std::string_view text, char open, char close);

size_t common_prefix_size(std::string_view a, std::string_view b);

// Keeps empty pieces, so n separators always give n + 1 pieces.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string to_lower(std::string_view text);

template <class Range>
std::string join(const Range& pieces, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& piece : pieces) {
    joined.append(before).append(piece);
    before = separator;
  }
  return joined;
}

}  // namespace flamekit
