// Which frames a pattern picks out.
#pragma once

#include <span>

#include "base/pattern.h"
#include "model/profile.h"

namespace flamekit {

// As in pprof, a pattern may be found in a function's name, in its file or in its module.
enum class MatchIn : uint8_t { name, name_file_or_module };

// 1 for each frame that any of the patterns matches.
using FrameMarks = IdVector<FrameId, uint8_t>;
FrameMarks match_frames(const Profile& profile, std::span<const Pattern> patterns,
                        MatchIn where = MatchIn::name_file_or_module);

// 1 for each stack that has a marked frame.
LargeIdVector<StackId, uint8_t> stacks_with(const StackTable& stacks, const FrameMarks& marks);

}  // namespace flamekit
