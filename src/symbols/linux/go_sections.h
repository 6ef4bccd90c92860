// Finds Go's table in an ELF file, which may have no symbols.
#pragma once

#include "symbols/go_table.h"
#include "symbols/linux/elf_file.h"

namespace flamekit {

// The table points into the file.
std::optional<GoTable> find_go_table(const ElfFile& file);

}  // namespace flamekit
