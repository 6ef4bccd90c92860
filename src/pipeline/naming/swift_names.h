// Demangles Swift with the toolchain's own swift-demangle, in one run for all names.
#pragma once

#include <span>
#include <string>

#include "model/diagnostics.h"
#include "names/tidy.h"

namespace flamekit {

// Without a demangler that works, the names stay and a note says so.
void demangle_swift(std::span<std::string> names, NameStyle style, Diagnostics& diagnostics);

}  // namespace flamekit
