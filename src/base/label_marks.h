// Labels that flamekit itself puts on rows while it reads.
#pragma once

#include <string_view>

namespace flamekit {

// Its value is `true` on a span whose end is a guess.
inline constexpr std::string_view kUnfinishedKey = "unfinished";

// Stands for all the values of a key that had too many to keep.
inline constexpr std::string_view kOtherValues = "[other values]";

}  // namespace flamekit
