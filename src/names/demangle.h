// Linker symbols back to source names.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

// Knows C++ (Itanium and MSVC) and Rust (legacy and v0). Anything else comes back unchanged.
std::string demangle(std::string_view symbol);

// LLVM's demangler, and so Apple's tools, write `f() (.cold)`. This gives what perf and c++filt
// write: `f() [clone .cold]`.
std::string respell_clone(std::string name);

}  // namespace flamekit
