// Finds the two variables of Ruby's from which all else is reached. A stripped binary has no symbol
// for the table of symbols, nor since 3.3 for the VM, so they are known by what they point to.
#pragma once

#include "record/runtimes/ruby/objects.h"

namespace flamekit::runtimes::ruby {

// They are counted from a variable that every build exports, and so hold for any process that runs
// the same binary.
struct Globals {
  uint64_t vm_pointer = 0;
  uint64_t symbols = 0;
};

// Takes about a millisecond. It fails until Ruby has set both up.
std::optional<Globals> find_globals(const Layout& layout, ProcessMemory& memory, uint64_t code,
                                    uint64_t exported);

bool is_vm(ProcessMemory& memory, uint64_t address);

}  // namespace flamekit::runtimes::ruby
