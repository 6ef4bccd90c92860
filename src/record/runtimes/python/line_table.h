// A code object's `co_linetable`, which says what line each instruction is from.
#pragma once

#include <cstdint>
#include <string_view>

namespace flamekit::runtimes::python {

// `instruction` counts units of two bytes. One that the compiler added, and that has no line, gets
// the line of those before it. The result is zero if the table ends before the instruction.
uint32_t line_of_instruction(unsigned minor_version, std::string_view table, uint32_t first_line,
                             uint64_t instruction);

}  // namespace flamekit::runtimes::python
