#include "model/details.h"

namespace flamekit {

std::vector<std::string_view> names_of_details(Details details) {
  constexpr std::string_view kNames[] = {
      "times", "threads",   "labels",      "counters",  "lifetimes",        "modules", "files",
      "lines", "addresses", "frame kinds", "fractions", "negative weights", "flows",
  };
  std::vector<std::string_view> names;
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if (details.has(static_cast<Detail>(i))) names.push_back(kNames[i]);
  }
  return names;
}

}  // namespace flamekit
