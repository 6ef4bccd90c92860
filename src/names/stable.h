// A function's name without what changes from one build or run to the next.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

// Leaves out addresses, Rust's hashes, OCaml's stamps, the numbers of lambdas and of compilers'
// clones, a script's lines and tiers, and the ids and versions in the names of threads and modules.
std::string stable_name(std::string_view name);

}  // namespace flamekit
