// Which of CPython's own functions say nothing to the author of a Python program.
#pragma once

#include <string_view>

namespace flamekit::runtimes::python {

// The evaluation loop, and what only starts it or passes a call on. Builtins, imports, the
// collector and the allocator are work, and not plumbing.
bool is_plumbing(std::string_view symbol);

}  // namespace flamekit::runtimes::python
