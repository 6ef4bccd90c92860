// The structure of a function's name in C++, Rust, Go, Java, .NET, OCaml, Python or JavaScript,
// found from its punctuation alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/symbol_text.h"

namespace flamekit {

// All views point into the name.
struct QualifiedName {
  explicit QualifiedName(std::string_view name);

  // Each starts at one scope and runs to the end of the function's own name, so `a::B::f` gives
  // `a::B::f`, `B::f` and `f`. A part that means nothing alone, such as `operator()` or `func1`,
  // stays with the one before it. Never empty.
  std::vector<std::string_view> tails;

  // `dir/job.py:12` in `work (dir/job.py:12)` or `JS:*work /dir/job.js:12:3`.
  std::string_view location;
};

// `Slot<void (int)>::fire` becomes `Slot<…>::fire`, and `<Vec<T> as Drop>::drop` `Vec<…>::drop`.
// `mark` replaces each list of template or function arguments.
std::string collapse_arguments(std::string_view name, std::string_view mark);

}  // namespace flamekit
