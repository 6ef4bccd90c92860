// Undoes what dtrace does to a symbol when it demangles it into a buffer of fixed size.
#pragma once

#include <string_view>

namespace flamekit::dtrace {

// Removes an argument list that was cut off, and Rust's ` (.llvm.123)`.
std::string_view without_remnants(std::string_view symbol);

}  // namespace flamekit::dtrace
