// Has binutils' or LLVM's objdump spell out machine code.
#pragma once

#include "symbols/binary.h"

namespace flamekit {

struct SpelledInstruction {
  uint64_t address = 0;
  std::string text;  // ends where the address of `branch` or `reference` stood

  std::optional<uint64_t> branch;     // where it jumps, or what it calls
  std::optional<uint64_t> reference;  // an address that objdump worked out in a comment
};

// The instructions of these functions, by their addresses. Throws Error if no objdump can tell.
std::vector<SpelledInstruction> run_objdump(Binary& binary, std::span<const SymbolRange> functions,
                                            const SymbolOptions& options);

// The same from what objdump printed.
std::vector<SpelledInstruction> parse_objdump(std::string_view output);

}  // namespace flamekit
