// How folded text spells a frame: its name, then a suffix such as `_[k]` for its kind.
#pragma once

#include <string>
#include <string_view>

#include "model/builder.h"

namespace flamekit::folded {

// Moves a suffix from the name into the frame's properties.
FrameInfo parse_frame(std::string_view text);

std::string_view kind_suffix(FrameKind kind, bool inlined);

// Separators cannot stand in a name: `;` becomes `:`, and a line break a space.
std::string safe_name(std::string_view name);

}  // namespace flamekit::folded
