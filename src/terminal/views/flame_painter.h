// Draws a flame graph with its root at the top, in whatever colours the terminal has.
#pragma once

#include "terminal/views/flame_grid.h"
#include "terminal/views/view.h"

namespace flamekit::terminal {

struct FlamePicture {
  const FlameGrid& grid;
  Area area;
  size_t top;     // the depth of its first row
  size_t cursor;  // a box
};

void paint_flames(Canvas& canvas, const FlamePicture& picture, Workspace& workspace);

}  // namespace flamekit::terminal
