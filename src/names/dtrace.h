// DTrace's symbols, which it demangles into a buffer of fixed size.
#pragma once

#include <string>
#include <string_view>

#include "names/tidy.h"

namespace flamekit {

// Removes an argument list that was cut off, and Rust's ` (.llvm.123)`.
std::string_view without_dtrace_remnants(std::string_view symbol);

// The name keeps the module` that the symbol starts with, as DTrace's users know it.
std::string styled_dtrace_name(std::string_view symbol, std::string_view module, NameStyle style);

}  // namespace flamekit
