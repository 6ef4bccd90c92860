#include "base/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>

namespace flamekit {
namespace {

struct CharacterRange {
  char32_t first;
  char32_t last;
};

constexpr CharacterRange kUnprintable[] = {
    {0x0080, 0x009f},  // more controls
    {0x2028, 0x202e},  // line separators and direction overrides
    {0x2066, 0x2069},  // direction isolates
    {0xfffe, 0xffff},  // forbidden in XML
};

// Nearly all of a name is, and is not worth a call into the library.
bool is_ascii(char32_t character) { return character < 0x80; }

bool is_within(std::span<const CharacterRange> ranges, char32_t character) {
  return std::any_of(ranges.begin(), ranges.end(), [&](CharacterRange range) {
    return character >= range.first && character <= range.last;
  });
}

}  // namespace

char32_t printable_form(char32_t character) {
  constexpr char32_t kControlPictures = 0x2400;
  constexpr char32_t kDeletePicture = 0x2421;
  if (character < ' ') return kControlPictures + character;
  if (character < 0x7f) return character;
  if (character == 0x7f) return kDeletePicture;
  return is_within(kUnprintable, character) ? kReplacementCharacter : character;
}

char32_t take_character(std::string_view& text) {
  if (const auto first = static_cast<unsigned char>(text.front()); is_ascii(first)) {
    text.remove_prefix(1);
    return first;
  }
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
  text.remove_prefix(size > 0 ? static_cast<size_t>(size) : 1);
  return size > 0 ? static_cast<char32_t>(character) : kReplacementCharacter;
}

void append_utf8(std::string& out, char32_t character) {
  if (is_ascii(character)) return out.push_back(static_cast<char>(character));
  std::array<char, 4> bytes{};
  const utf8proc_ssize_t size = utf8proc_encode_char(
      static_cast<utf8proc_int32_t>(character), reinterpret_cast<utf8proc_uint8_t*>(bytes.data()));
  out.append(bytes.data(), static_cast<size_t>(size));
}

// wcwidth knows widths too, but only under a UTF-8 locale, and output must not depend on one.
std::string valid_utf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) append_utf8(valid, take_character(text));
  return valid;
}

int column_width(char32_t character) {
  if (is_ascii(character)) return 1;
  return utf8proc_charwidth(static_cast<utf8proc_int32_t>(printable_form(character)));
}

size_t column_width(std::string_view text) {
  size_t columns = 0;
  while (!text.empty()) columns += static_cast<size_t>(column_width(take_character(text)));
  return columns;
}

std::string cut_to_width(std::string_view text, size_t columns) {
  if (column_width(text) <= columns) return std::string(text);
  std::string cut;
  for (size_t used = 1; columns > 0;) {
    const char32_t character = take_character(text);
    used += static_cast<size_t>(column_width(character));
    if (used > columns) return cut + "…";
    append_utf8(cut, character);
  }
  return cut;
}

std::string printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c < 0x7f; }))
    return std::string(text);
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) append_utf8(safe, printable_form(take_character(text)));
  return safe;
}

}  // namespace flamekit
