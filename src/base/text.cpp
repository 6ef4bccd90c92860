#include "base/text.h"

#include <fast_float/fast_float.h>

#include <cstring>

#include "base/wide_text.h"

namespace flamekit {

// Unlike strtod it ignores the locale, and unlike std::from_chars every C++ library has it.
std::optional<double> parse_real(std::string_view text) {
  double value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

std::string_view base_name(std::string_view path) {
  const size_t slash = path.find_last_of("/\\");
  return slash == kNotFound ? path : path.substr(slash + 1);
}

size_t find_opening(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return kNotFound;
  size_t depth = 0;
  for (size_t at = text.size(); at-- > 0;) {
    if (text[at] == close) ++depth;
    if (text[at] == open && --depth == 0) return at;
  }
  return kNotFound;
}

std::optional<Bracketed> split_last_brackets(std::string_view text, char open, char close) {
  const size_t at = find_opening(text, open, close);
  if (at == kNotFound) return std::nullopt;
  return Bracketed{text.substr(0, at), text.substr(at + 1, text.size() - at - 2)};
}

size_t common_prefix_size(std::string_view a, std::string_view b) {
  const size_t limit = std::min(a.size(), b.size());
  size_t size = 0;
  for (constexpr size_t kStride = 32; size + kStride <= limit; size += kStride) {
    const auto differences = [&](size_t at) {
      return bits_of(bytes_at(&a[at]) != bytes_at(&b[at]));
    };
    const uint32_t bits = differences(size) | differences(size + 16) << 16;
    if (bits != 0) return size + static_cast<size_t>(std::countr_zero(bits));
  }
  while (size < limit && a[size] == b[size]) ++size;
  return size;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = text.find(separator); end != kNotFound; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(text);
  return pieces;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  return join(split(text, from), to);
}

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (is_upper(c)) c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

}  // namespace flamekit
