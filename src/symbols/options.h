// Where to look for the binaries and symbols that a profile refers to.
#pragma once

#include <memory>
#include <string>

namespace flamekit {

class BinaryShelf;

struct SymbolOptions {
  std::string symfs;        // a folder that stands for the root of the profiled machine
  std::string kallsyms;     // a copy of its /proc/kallsyms
  bool debuginfod = false;  // may ask the servers in DEBUGINFOD_URLS
  std::string program;      // the binary of a profile that names none

  std::string objdump;  // empty: binutils' or else LLVM's, on PATH
  bool has_intel_syntax = false;

  // Owned by whoever will ask for instructions. Without one, binaries are closed early.
  std::weak_ptr<BinaryShelf> shelf;
};

}  // namespace flamekit
