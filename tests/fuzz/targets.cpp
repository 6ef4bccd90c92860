#include "targets.h"

namespace flamekit::test {

std::vector<FuzzTarget> fuzz_targets() {
  std::vector<FuzzTarget> targets = profile_targets();
  targets.insert(targets.end(), {{"names", fuzz_names},
                                 {"unwinder", fuzz_unwinder},
                                 {"symbol-files", fuzz_symbol_files},
                                 {"elf", fuzz_binary}});
  return targets;
}

}  // namespace flamekit::test
