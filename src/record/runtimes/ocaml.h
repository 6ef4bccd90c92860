// OCaml 5 runs its own code, each fiber and all C code on different stacks. The unwinder can cross
// from one to the next, given more of the process's memory than a copy of one stack.
#pragma once

#include "record/runtimes/runtime.h"

namespace flamekit::runtimes {

MakeRuntime make_ocaml;

}  // namespace flamekit::runtimes
