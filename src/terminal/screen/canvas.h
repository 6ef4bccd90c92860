// One screenful of characters. All text gets here through `put`, which makes it printable, so
// nothing in a profile can reach the terminal as a command.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "render/colors/color.h"
#include "render/reports/report.h"

namespace flamekit::terminal {

enum class ColorRange : uint8_t { none, basic, rich };  // the last has 256 or more

struct Style {
  Tone tone = Tone::plain;
  std::optional<Color> fill;  // the text on it is black or white
  bool is_selected = false;
  bool is_underlined = false;

  bool operator==(const Style&) const = default;
};

struct Glyph {
  // A character and the marks that combine with it, up to a zero. The right half of a wide one has
  // none.
  std::array<char32_t, 4> characters{' '};
  Style style;
};

struct Area {
  int right() const { return x + width; }
  int bottom() const { return y + height; }
  bool holds(int column, int row) const {
    return column >= x && column < right() && row >= y && row < bottom();
  }

  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

int width_of(std::string_view text);

class Canvas {
 public:
  Canvas(int width, int height, ColorRange colors);

  int width() const { return width_; }
  int height() const { return height_; }
  ColorRange colors() const { return colors_; }
  const Glyph& at(int x, int y) const { return glyphs_[index_of(x, y)]; }

  // Text that has no room ends in an ellipsis. Returns the column after it.
  int put(int x, int y, std::string_view text, Style style = {}, int room = INT16_MAX);
  void fill(Area area, Style style, char32_t character = ' ');

  // What a click there does. A later one lies on top.
  void on_click(Area area, std::function<void()> action);
  std::function<void()> action_at(int x, int y) const;

 private:
  size_t index_of(int x, int y) const {
    return static_cast<size_t>(y) * static_cast<size_t>(width_) + static_cast<size_t>(x);
  }
  void set(int x, int y, Glyph glyph);

  int width_;
  int height_;
  ColorRange colors_;
  std::vector<Glyph> glyphs_;
  std::vector<std::pair<Area, std::function<void()>>> actions_;
};

}  // namespace flamekit::terminal
