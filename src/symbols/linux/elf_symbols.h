// The names of code in an ELF file.
#pragma once

#include "base/hash.h"
#include "base/string_table.h"
#include "symbols/linux/elf_file.h"
#include "symbols/symbol_table.h"

namespace flamekit {

// From `.symtab` or `.dynsym`. The names point into the file.
void append_symbols(const ElfFile& file, const ElfSection& table, std::vector<Symbol>& symbols);

// `name@plt` for each stub. `known` are the file's other symbols; the new names go into `names`.
std::vector<Symbol> plt_symbols(const ElfFile& file, const SymbolTable& known, StringTable& names);

// The symbol that the table defines under that name, be it code or data.
std::optional<SymbolRange> symbol_named(const ElfFile& file, const ElfSection& table,
                                        std::string_view name);

// What the dynamic linker will put in each slot of the global offset table, by its address.
using SlotTargets = HashMap<uint64_t, std::string_view>;
SlotTargets slot_targets(const ElfFile& file, const SymbolTable& known);
bool is_slot(const ElfFile& file, uint64_t address);

bool is_plt(const ElfSection& section);

}  // namespace flamekit
