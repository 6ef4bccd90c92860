// Finds what a misspelt name may have meant.
#pragma once

#include <string_view>
#include <vector>

namespace flamekit {

// The few names that take the fewest edits to contain the text, whatever its case; the best first.
std::vector<std::string_view> nearest_names(std::string_view text,
                                            std::vector<std::string_view> names);

}  // namespace flamekit
