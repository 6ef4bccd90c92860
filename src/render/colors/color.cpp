#include "render/colors/color.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "base/text.h"

namespace flamekit {
namespace {

uint8_t encode_srgb(double linear) {
  linear = std::clamp(linear, 0.0, 1.0);
  const double encoded =
      linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
  return static_cast<uint8_t>(std::lround(encoded * 255));
}

double decode_srgb(uint8_t channel) {
  const double encoded = channel / 255.0;
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

double luminance(Color color) {
  return 0.2126 * decode_srgb(color.red) + 0.7152 * decode_srgb(color.green) +
         0.0722 * decode_srgb(color.blue);
}

std::optional<Color> from_channels(const std::vector<std::string>& channels, int base) {
  if (channels.size() != 3) return std::nullopt;
  const auto red = parse_integer<uint8_t>(trim(channels[0]), base);
  const auto green = parse_integer<uint8_t>(trim(channels[1]), base);
  const auto blue = parse_integer<uint8_t>(trim(channels[2]), base);
  if (!red || !green || !blue) return std::nullopt;
  return Color{*red, *green, *blue};
}

}  // namespace

std::optional<Color> Color::parse(std::string_view text) {
  std::vector<std::string> channels;
  if (take_prefix(text, "rgb(") && take_suffix(text, ")")) {
    for (const std::string_view channel : split(text, ",")) channels.emplace_back(channel);
    return from_channels(channels, 10);
  }
  if (!take_prefix(text, "#") || (text.size() != 3 && text.size() != 6)) return std::nullopt;
  const size_t digits = text.size() / 3;
  for (size_t at = 0; at < text.size(); at += digits)
    channels.push_back({text[at], text[at + digits - 1]});
  return from_channels(channels, 16);
}

// The coefficients define Björn Ottosson's Oklab.
Color Color::from_oklch(double lightness, double chroma, double hue) {
  const double a = chroma * std::cos(hue * std::numbers::pi / 180);
  const double b = chroma * std::sin(hue * std::numbers::pi / 180);
  const double l = std::pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  const double m = std::pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  const double s = std::pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  return {encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
          encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
          encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

std::string Color::to_hex() const { return fmt::format("#{:02x}{:02x}{:02x}", red, green, blue); }

std::string Color::to_rgb() const { return fmt::format("rgb({},{},{})", red, green, blue); }

double contrast(Color a, Color b) {
  const double first = luminance(a) + 0.05;
  const double second = luminance(b) + 0.05;
  return std::max(first, second) / std::min(first, second);
}

}  // namespace flamekit
