// From the symbol that a profiler printed to the name that we show.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/symbol_text.h"

namespace flamekit {

enum class NameStyle : uint8_t {
  raw,      // as in the input
  full,     // demangled, without the offset
  tidy,     // also without arguments, a return type, ABI tags and the suffixes of clones
  compact,  // also without namespaces and template arguments
};

// An unknown symbol in a known module becomes `[module-basename]`, in every style but raw.
std::string styled_name(std::string_view symbol, std::string_view module, NameStyle style);

// Removes a C++ function's final `(int) const`, or a JVM method's `(I)V`. Every other parenthesis
// is part of the name.
std::string without_arguments(std::string_view name);

// Java agents join a compiled method and those inlined into it with `->`, outermost first.
std::vector<std::string_view> split_inlined_methods(std::string_view symbol);

}  // namespace flamekit
