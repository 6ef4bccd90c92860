// flamekit's own colours. A frame's depends only on the frame, so it is the same in every picture.
// All are light enough for dark text, on a light page or a dark one.
#pragma once

#include "analysis/call_tree.h"
#include "render/colors/color.h"

namespace flamekit {

// Warm for user code, with one hue for each package or module; blue for the kernel; green for
// JIT code; teal for Python and Ruby; paler where inlined; grey for threads and for code without a
// symbol. Each reason for a wait has one of its own.
Color default_color(const Label& label);

bool is_interpreted(const Label& label);

// A typical colour of each kind, for a legend.
Color legend_color(FrameKind kind, bool inlined);
Color interpreted_legend_color();

// From blue at -1, through grey, to red at +1. The two ends differ in every kind of colour
// blindness.
Color change_color(double change);

}  // namespace flamekit
