// Finds a profile's binaries again, and reads the instructions at its addresses.
#pragma once

#include <memory>

#include "model/machine_code.h"
#include "symbols/options.h"

namespace flamekit::sampling {

// It opens nothing until it is asked. `inputs` are as for `symbolize_bare_addresses`.
std::unique_ptr<MachineCode> make_disassembler(std::vector<std::string> inputs,
                                               SymbolOptions options);

// For `SymbolOptions::shelf`. A disassembler with such options keeps it.
std::shared_ptr<BinaryShelf> make_binary_shelf();

}  // namespace flamekit::sampling
