// From a style to the nearest that a terminal has.
#pragma once

#include "terminal/screen/canvas.h"

namespace flamekit::terminal {

inline constexpr int kDefaultColor = -1;

struct Ink {
  int foreground = kDefaultColor;
  int background = kDefaultColor;
  bool is_bold = false;
  bool is_dim = false;
  bool is_reversed = false;
  bool is_underlined = false;
};

// For a terminal with so many colours. Past 256, a colour's number is its red, green and blue.
Ink ink_for(const Style& style, int colors);

}  // namespace flamekit::terminal
