// OCaml's symbols: `caml`, the unit, a separator, the function, and a stamp that makes it unique.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace flamekit {

// `camlStdlib__List.map_123` becomes `Stdlib.List.map_123`, whichever separator it has. Fails for
// the runtime's `caml_` names and for every other language.
std::optional<std::string> demangle_ocaml(std::string_view symbol);

// Debug information, as memtrace records it, has no stamps but the same units: `Stdlib__list.map`
// becomes `Stdlib.List.map`.
std::string dotted_ocaml_name(std::string_view name);

// perf demangles by itself, and leaves only this shape to go by: `Stdlib.List.map_123`.
bool looks_like_demangled_ocaml(std::string_view name);
std::string tidy_demangled_ocaml(std::string_view name);

// A closure keeps its stamp, since nothing else tells it from the next.
std::string_view without_ocaml_stamp(std::string_view name);

}  // namespace flamekit
