// How bcc's tools spell a frame.
#pragma once

#include <string_view>

#include "model/builder.h"

namespace flamekit::bcc {

// `function`, or with more detail `[address ]function+0x1c [module]`.
FrameId make_frame(ProfileBuilder& profile, std::string_view text, FrameKind kind);

}  // namespace flamekit::bcc
