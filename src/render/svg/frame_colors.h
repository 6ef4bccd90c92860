// A frame's colour by what it is, in the SVG and in the page.
#pragma once

#include "render/svg/look.h"

namespace flamekit {

// Some of what a frame is shows only in its caller: perf names no module for inlined code, and in a
// wakeup chain everything above `--` belongs to the waker.
Label in_context(Label label, const Label& caller);

// By the first rule that matches, or else the default.
Color color_of_label(const Label& label, const SvgOptions& options);

// In a difference, or where weights have signs. `is_noise` may be unset.
Color color_of_change(const NoiseJudge& is_noise, const FlameBox& box, const Label& label);

// Remembers each label's colour, as a palette may pick it at random.
FramePainter paint_by_label(const SvgOptions& options);

// The name with its `_[k]`-style suffix, from which a palette takes its shade.
std::string folded_spelling(const Label& label);

}  // namespace flamekit
