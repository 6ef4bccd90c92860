#include "render/svg/xml.h"

#include <fmt/format.h>

#include <cmath>

#include "base/unicode.h"

namespace flamekit {

std::string xml_text(std::string_view text) {
  std::string xml;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': xml += "&amp;"; break;
      case '<': xml += "&lt;"; break;
      case '>': xml += "&gt;"; break;
      case '"': xml += "&quot;"; break;
      default: xml += c;
    }
  }
  return xml;
}

std::string with_character_references(std::string_view xml) {
  std::string ascii;
  while (!xml.empty()) {
    const char32_t character = take_character(xml);
    if (character < 0x80) {
      ascii += static_cast<char>(character);
    } else {
      ascii += fmt::format("&#{};", static_cast<uint32_t>(character));
    }
  }
  return ascii;
}

std::string pixels(double value) {
  const int64_t tenths = std::llround(std::abs(value) * 10);
  std::string text = (value < 0 && tenths > 0 ? "-" : "") + std::to_string(tenths / 10);
  if (tenths % 10 != 0) text.append(1, '.') += static_cast<char>('0' + tenths % 10);
  return text;
}

std::string text_element(std::string_view attributes, double x, double y, std::string_view text) {
  return fmt::format("<text {} x=\"{}\" y=\"{}\">{}</text>\n", attributes, pixels(x), pixels(y),
                     xml_text(text));
}

}  // namespace flamekit
