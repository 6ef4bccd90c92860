// How Windows tools write frames and processes. The results' views point into the text.
#pragma once

#include <string_view>

#include "model/builder.h"

namespace flamekit {

// `module!function`. The name is empty where the tool had no symbol.
FrameInfo parse_windows_frame(std::string_view text);

// `name.exe (1234)`. The thread takes its process's name.
ThreadInfo parse_windows_process(std::string_view text);

}  // namespace flamekit
