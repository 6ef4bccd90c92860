// The arrows in the margin of a listing, from each jump to where it lands.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace flamekit {

struct RowJump {
  size_t from;
  size_t to;
};

// A margin for each row, all equally wide, or all empty. Short jumps lie nearest to the code, so
// an inner loop is inside its outer one. A jump that finds no room has only `↑` or `↓`.
std::vector<std::string> draw_arrows(size_t rows, std::span<const RowJump> jumps);

}  // namespace flamekit
