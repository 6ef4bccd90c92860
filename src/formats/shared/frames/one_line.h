// Names for text formats that cannot quote.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace flamekit {

// Control characters and no-break spaces become spaces, and those at either end go.
inline std::string on_one_line(std::string_view text) {
  std::string line = replace_all(text, "\u00a0", " ");
  std::ranges::replace_if(line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return std::string(trim(line));
}

}  // namespace flamekit
