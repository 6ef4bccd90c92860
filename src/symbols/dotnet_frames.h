// How to unwind the code that .NET compiles for x86-64, worked out from its instructions.
//
// Frame pointers are not enough there. Small methods keep none, which hides their callers. And a
// loop that is optimized while it runs (on-stack replacement) goes on in a second frame, which lies
// on top of the method's first one and has no return address of its own.
//
// The runtime's own unwinder needs prologues and epilogues to have a fixed shape, and needs the
// stack pointer to rest between them unless there is a frame pointer. So few instructions matter.
#pragma once

#include <optional>

#include "symbols/jit_dump.h"
#include "symbols/unwind_rule.h"

namespace flamekit {

// Nothing for any other JIT's code.
std::optional<UnwindRule> dotnet_unwind_rule(const JitDump& dump, uint64_t place);

}  // namespace flamekit
