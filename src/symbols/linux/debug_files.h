// The places where binaries and their separate debug files are kept.
#pragma once

#include "symbols/binary.h"
#include "symbols/linux/elf_file.h"

namespace flamekit {

// Each returns null if it finds nothing, and never a file of another build.

// A copy of the binary itself: in perf's cache, or on a debuginfod server.
std::unique_ptr<ElfFile> find_copy(const BinaryName& name, const SymbolOptions& options);

// By build id, in `.build-id` folders, perf's cache and debuginfod; or by the binary's debug link.
// `binary` may be null.
std::unique_ptr<ElfFile> find_debug_file(const BinaryName& name, const ElfFile* binary,
                                         const SymbolOptions& options);

// The file into which dwz has moved the DWARF that `debug_file` shares with others.
std::unique_ptr<ElfFile> find_shared_dwarf(const BinaryName& name, const ElfFile& debug_file,
                                           const SymbolOptions& options);

// MiniDebugInfo: a small file of symbols, packed into the binary.
std::unique_ptr<ElfFile> unpack_mini_debug_info(const ElfFile& binary);

}  // namespace flamekit
