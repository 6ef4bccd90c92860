#include "render/svg/text_fit.h"

#include "base/unicode.h"

namespace flamekit {
namespace {

// Advance widths from space to tilde, in thousandths of the font size.
constexpr short kHelveticaWidths[] = {
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333,  278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667,  611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278,  556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500,  500, 334, 260, 334, 584,
};

// Generous, since the font that will draw these is unknown.
double estimated_width(char32_t character) {
  constexpr char32_t kFirstSymbol = 0x2000;
  constexpr char32_t kFirstEmoji = 0x1f000;
  if (column_width(character) == 0) return 0;
  if (character >= kFirstEmoji) return 1.3;
  if (column_width(character) == 2) return 1.1;  // Firefox's box for a missing glyph is that wide
  if (character >= kFirstSymbol) return 1;
  return 0.72;
}

}  // namespace

double TextFitter::width(char32_t character) const {
  if (character_width_) return font_size_ * *character_width_ * column_width(character);
  if (character < ' ' || character > '~') return font_size_ * estimated_width(character);
  return font_size_ * kHelveticaWidths[character - ' '] / 1000;
}

double TextFitter::width(std::string_view text) const {
  double sum = 0;
  while (!text.empty()) sum += width(take_character(text));
  return sum;
}

std::string TextFitter::fit(std::span<const std::string> forms, double room) const {
  for (const std::string& form : forms) {
    if (width(form) <= room) return form;
  }
  room -= width(ellipsis_);
  const std::string_view shortest = forms.back();
  size_t kept_bytes = 0;
  int kept_columns = 0;
  for (std::string_view rest = shortest; !rest.empty();) {
    const char32_t character = take_character(rest);
    if ((room -= width(character)) < 0) break;
    kept_bytes = shortest.size() - rest.size();
    kept_columns += column_width(character);
  }
  const int fewest_columns = character_width_ ? 1 : 2;
  if (kept_columns < fewest_columns) return "";
  return std::string(shortest.substr(0, kept_bytes)).append(ellipsis_);
}

}  // namespace flamekit
