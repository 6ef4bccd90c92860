// Unwind rules for Go's code, from its table and from what its runtime's assembly is known to do.
//
// They also serve where there is DWARF, which says nothing of the switches between a goroutine's
// stack and the thread's own.
#pragma once

#include "symbols/go_table.h"
#include "symbols/unwind_rule.h"

namespace flamekit {

UnwindRule go_rule(const GoFrame& frame, const GoTable& table, Architecture architecture);

}  // namespace flamekit
