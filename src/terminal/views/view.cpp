#include "terminal/views/view.h"

#include "base/text.h"
#include "base/unicode.h"

namespace flamekit::terminal {

std::string View::why_empty() const {
  if (!state().filters.empty()) return "The filters keep nothing. Press u to undo.";
  return workspace().subject().is_growing ? "Waiting for samples…" : "There are no samples.";
}

std::vector<std::string> wrap(std::string_view text, int width) {
  std::vector<std::string> lines(1);
  for (std::string_view word; !(word = take_word(text)).empty();) {
    if (!lines.back().empty()) {
      width_of(lines.back()) + width_of(word) < width ? void(lines.back() += ' ')
                                                      : void(lines.emplace_back());
    }
    // A path may be longer than a line.
    for (int used = width_of(lines.back()); !word.empty();) {
      const char32_t character = take_character(word);
      if ((used += column_width(character)) > width) {
        lines.emplace_back();
        used = column_width(character);
      }
      append_utf8(lines.back(), character);
    }
  }
  return lines;
}

void draw_notice(Canvas& canvas, Area area, std::string_view text) {
  constexpr int kWidest = 70;
  const std::vector<std::string> lines = wrap(text, std::min(area.width - 2, kWidest));
  int y = area.y + std::max(area.height - static_cast<int>(lines.size()), 0) / 2;
  for (const std::string& line : lines) {
    if (y < area.bottom()) canvas.put(area.x + (area.width - width_of(line)) / 2, y++, line);
  }
}

}  // namespace flamekit::terminal
