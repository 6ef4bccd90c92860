// The members of `otherData` by which a synthetic timeline says what its nanoseconds stand for.
#pragma once

#include <string_view>

namespace flamekit::chrome_trace {

inline constexpr std::string_view kMetricKey = "flamekit.metric";
inline constexpr std::string_view kUnitKey = "flamekit.unit";

}  // namespace flamekit::chrome_trace
