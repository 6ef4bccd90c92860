// flamegraph.pl's `--nameattr` file: a function's name, then tab-separated `key=value` fields.
#pragma once

#include <map>
#include <string>

#include "render/svg/look.h"

namespace flamekit::compat {

// Throws Error for a line that would not make well-formed XML.
std::map<std::string, FrameMarkup> read_name_attributes(const std::string& path);

}  // namespace flamekit::compat
