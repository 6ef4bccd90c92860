#include "base/unicode.h"

#include <algorithm>
#include <bit>
#include <span>

namespace flamekit {
namespace {

struct CharacterRange {
  char32_t first;
  char32_t last;
};

// wcwidth knows these too, but only under a UTF-8 locale, and output must not depend on one.
constexpr CharacterRange kZeroWidth[] = {
    {0x0300, 0x036f}, {0x0483, 0x0489}, {0x0591, 0x05bd}, {0x064b, 0x065f}, {0x1ab0, 0x1aff},
    {0x1dc0, 0x1dff}, {0x200b, 0x200f}, {0x20d0, 0x20ff}, {0x3099, 0x309a}, {0xfe00, 0xfe0f},
};
constexpr CharacterRange kDoubleWidth[] = {
    {0x1100, 0x115f}, {0x2e80, 0xa4cf}, {0xac00, 0xd7a3},   {0xf900, 0xfaff},   {0xfe30, 0xfe6f},
    {0xff00, 0xff60}, {0xffe0, 0xffe6}, {0x1f300, 0x1faff}, {0x20000, 0x3fffd},
};
constexpr CharacterRange kUnprintable[] = {
    {0x0080, 0x009f},  // more controls
    {0x2028, 0x202e},  // line separators and direction overrides
    {0x2066, 0x2069},  // direction isolates
    {0xfffe, 0xffff},  // forbidden in XML
};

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
  const std::string_view whole = text;
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;

  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > whole.size()) return kReplacementCharacter;
  char32_t character = lead & (0x7fU >> size);
  for (const char byte : whole.substr(1, size - 1)) {
    if ((byte & 0xc0) != 0x80) return kReplacementCharacter;
    character = character << 6 | static_cast<char32_t>(byte & 0x3f);
  }
  constexpr char32_t kLeastOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
  if (character < kLeastOfSize[size] || character > 0x10ffff || is_surrogate) {
    return kReplacementCharacter;
  }
  text.remove_prefix(size - 1);
  return character;
}

void append_utf8(std::string& out, char32_t character) {
  if (character < 0x80) {
    out += static_cast<char>(character);
    return;
  }
  const int trailing = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xff80U >> trailing) | (character >> (6 * trailing)));
  for (int byte = trailing - 1; byte >= 0; --byte) {
    out += static_cast<char>(0x80 | ((character >> (6 * byte)) & 0x3f));
  }
}

int column_width(char32_t character) {
  if (character < kZeroWidth[0].first) return 1;
  if (is_within(kZeroWidth, character)) return 0;
  return is_within(kDoubleWidth, character) ? 2 : 1;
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
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) append_utf8(safe, printable_form(take_character(text)));
  return safe;
}

}  // namespace flamekit
