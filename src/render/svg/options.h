// How a flame graph is drawn.
#pragma once

#include <optional>
#include <string>

#include "analysis/flame_layout.h"
#include "render/colors/rules.h"

namespace flamekit {

enum class Theme : uint8_t { automatic, light, dark };

// How narrow a frame may be and still be in the file.
struct LeastWidth {
  double amount = 0.1;
  bool is_percent = false;  // else pixels

  // `0.5` or `0.1%`. Throws UsageError.
  static LeastWidth parse(std::string_view text);
};

inline constexpr int kStillWidth = 1200;

struct SvgOptions {
  // The CSS for all text.
  std::string text_style(std::string_view ink) const;

  std::string subtitle;
  std::optional<int> width;  // unset: the browser's window, and `kStillWidth` as a still picture
  int frame_height = 18;
  double font_size = 12;
  std::string font_family;  // unset: Helvetica or a font with the same widths
  std::optional<LeastWidth> least_width;
  bool icicle = false;
  SiblingOrder order = SiblingOrder::name;
  Theme theme = Theme::automatic;
  ColorRules colors;  // frames that no rule matches keep the default colours
  Shading shading = Shading::name;
};

}  // namespace flamekit
