// A small ELF file that holds only some of another's code.
#pragma once

#include <span>

#include "io/file.h"
#include "symbols/linux/elf_file.h"

namespace flamekit {

// Each range becomes a section at its own address. Throws Error if it cannot be written.
void write_excerpt(const ElfFile& source, std::span<const SymbolRange> ranges, const File& target);

}  // namespace flamekit
