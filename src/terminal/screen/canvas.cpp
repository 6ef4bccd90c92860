#include "terminal/screen/canvas.h"

#include <algorithm>

#include "base/unicode.h"

namespace flamekit::terminal {

int width_of(std::string_view text) {
  return static_cast<int>(std::min<size_t>(column_width(text), INT16_MAX));
}

Canvas::Canvas(int width, int height, ColorRange colors)
    : width_(width), height_(height), colors_(colors), glyphs_(index_of(0, height)) {}

// Half of a wide character cannot be shown, so the other half becomes a space.
void Canvas::set(int x, int y, Glyph glyph) {
  const auto is_right_half = [&](int column) { return at(column, y).characters[0] == 0; };
  if (x > 0 && is_right_half(x) && glyph.characters[0] != 0)
    glyphs_[index_of(x - 1, y)].characters = {' '};
  if (x + 1 < width_ && is_right_half(x + 1)) glyphs_[index_of(x + 1, y)].characters = {' '};
  glyphs_[index_of(x, y)] = glyph;
}

int Canvas::put(int x, int y, std::string_view text, Style style, int room) {
  room = std::min(room, width_ - x);
  if (x < 0 || y < 0 || y >= height_ || room <= 0) return x;
  const std::string cut = cut_to_width(text, static_cast<size_t>(room));
  Glyph* last = nullptr;
  for (std::string_view rest = cut; !rest.empty();) {
    const char32_t character = printable_form(take_character(rest));
    const int columns = column_width(character);
    if (columns == 0) {
      if (last == nullptr) continue;
      auto* const free = std::ranges::find(last->characters, 0);
      if (free != last->characters.end()) *free = character;
      continue;
    }
    set(x, y, {{character}, style});
    last = &glyphs_[index_of(x++, y)];
    if (columns == 2) set(x++, y, {{0}, style});
  }
  return x;
}

void Canvas::fill(Area area, Style style, char32_t character) {
  for (int y = std::max(area.y, 0); y < std::min(area.bottom(), height_); ++y) {
    for (int x = std::max(area.x, 0); x < std::min(area.right(), width_); ++x)
      set(x, y, {{character}, style});
  }
}

void Canvas::on_click(Area area, std::function<void()> action) {
  actions_.emplace_back(area, std::move(action));
}

std::function<void()> Canvas::action_at(int x, int y) const {
  for (size_t i = actions_.size(); i-- > 0;) {
    if (actions_[i].first.holds(x, y)) return actions_[i].second;
  }
  return nullptr;
}

}  // namespace flamekit::terminal
