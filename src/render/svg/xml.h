// Text and numbers as they stand in an SVG file.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

// Safe between tags and inside a quoted attribute, whatever bytes `text` holds.
std::string xml_text(std::string_view text);

// The same characters in pure ASCII, which reads alike under any declared encoding. Only for
// markup outside comments and CDATA sections.
std::string with_character_references(std::string_view xml);

// To a tenth of a pixel, without a trailing zero.
std::string pixels(double value);

// `attributes` are XML already.
std::string text_element(std::string_view attributes, double x, double y, std::string_view text);

}  // namespace flamekit
