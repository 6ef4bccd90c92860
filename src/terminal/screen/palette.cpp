#include "terminal/screen/palette.h"

#include <algorithm>
#include <cstdlib>

namespace flamekit::terminal {
namespace {

// The basic colours are sums of these.
constexpr int kBlack = 0;
constexpr int kRed = 1;
constexpr int kGreen = 2;
constexpr int kBlue = 4;
constexpr int kCyan = kGreen | kBlue;
constexpr int kWhite = kRed | kCyan;
constexpr int kBright = 8;

constexpr Color kBlackText{0, 0, 0};
constexpr Color kWhiteText{0xff, 0xff, 0xff};

// xterm's colours from 16 on are a cube of six levels, and from 232 on a ramp of greys.
int nearest_of_256(Color color) {
  constexpr int kLevels[] = {0, 95, 135, 175, 215, 255};
  const auto level_of = [&](int value) {
    const auto distance = [value](int level) { return std::abs(level - value); };
    return static_cast<int>(std::ranges::min_element(kLevels, {}, distance) - std::begin(kLevels));
  };
  const auto [least, most] = std::minmax({color.red, color.green, color.blue});
  if (most - least < 16) return 232 + std::clamp(((least + most) / 2 - 3) / 10, 0, 23);
  return 16 + 36 * level_of(color.red) + 6 * level_of(color.green) + level_of(color.blue);
}

// By hue alone, as these differ from one terminal to the next. Black is unreadable on their blue.
int basic_like(Color color, bool is_dark) {
  const auto [least, most] = std::minmax({color.red, color.green, color.blue});
  if (most - least < 20) return kWhite;
  const auto is_high = [&, low = least, high = most](int value) { return 2 * value > low + high; };
  const int basic = (is_high(color.red) ? kRed : 0) | (is_high(color.green) ? kGreen : 0) |
                    (is_high(color.blue) ? kBlue : 0);
  return basic == kBlue && !is_dark ? kCyan : basic;
}

void paint_fill(Ink& ink, Color fill, int colors) {
  const bool is_dark = contrast(fill, kWhiteText) > contrast(fill, kBlackText);
  if (colors > 256) {
    ink.background = fill.red << 16 | fill.green << 8 | fill.blue;
    ink.foreground = is_dark ? 0xffffff : 0x101010;
  } else if (colors == 256) {
    ink.background = nearest_of_256(fill);
    ink.foreground = is_dark ? 231 : 16;
  } else {
    ink.background = basic_like(fill, is_dark);
    if (colors >= 2 * kBright && !is_dark && ink.background != kWhite) ink.background += kBright;
    ink.foreground = is_dark ? kWhite : kBlack;
    ink.is_bold = is_dark;  // bold black is grey there
  }
}

int color_of_tone(Tone tone, int colors) {
  if (tone == Tone::worse) return kRed;
  if (tone == Tone::better) return colors == 256 ? 33 : kBlue;
  return tone == Tone::quoted ? kCyan : kDefaultColor;
}

}  // namespace

Ink ink_for(const Style& style, int colors) {
  Ink ink{.is_bold = style.tone >= Tone::strong && style.tone != Tone::quoted,
          .is_dim = style.tone == Tone::faint && !style.is_selected,
          .is_reversed = style.is_selected,
          .is_underlined = style.is_underlined};
  if (colors < kBright) return ink;
  if (style.fill) {
    ink.is_dim = false;
    paint_fill(ink, *style.fill, colors);
  } else if (!style.is_selected) {
    ink.foreground = color_of_tone(style.tone, colors);
  }
  return ink;
}

}  // namespace flamekit::terminal
