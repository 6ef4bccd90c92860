// What compilers add to the name that a C or C++ function has in its source. All of these take
// demangled names, and leave those of other languages alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace flamekit {

// `split[abi:cxx11]` becomes `split`.
std::string without_abi_tags(std::string_view name);

// An optimizer's copies and pieces count as their function: `f [clone .cold]` and `f.isra.0` become
// `f`. A suffix that stands for other code stays, as C spells it: `f._omp_fn.0`.
std::string without_clone_suffixes(std::string_view name);

// Only a function template's symbol has one: `T const& std::max<T>` becomes `std::max<T>`. The
// final argument list must be gone.
std::string_view without_return_type(std::string_view name);

// A function that returns a pointer to a function or an array stands inside that type, as
// `f<int>(long)` does in `void (*f<int>(long))(char)`. The final argument list must be gone.
std::optional<std::string_view> call_inside_return_type(std::string_view name);

}  // namespace flamekit
