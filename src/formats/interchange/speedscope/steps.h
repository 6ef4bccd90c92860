// The format's samples have no times, so flamekit lists the nanoseconds from each to the next in a
// member of its own, which speedscope ignores.
#pragma once

#include <string_view>

namespace flamekit::speedscope {

inline constexpr std::string_view kStepsKey = "flamekit.steps";

}  // namespace flamekit::speedscope
