// libFuzzer's entry points. It leaves the arguments that start with two dashes to us:
//
//   --list           print the targets
//   --target=NAME    the one to run
//   --all-outputs    write each input in every format, to replay or to minimize
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>

#include "../targets.h"
#include "base/text.h"

namespace flamekit::test {
namespace {

struct Choice {
  FuzzTarget target;
  Outputs outputs = Outputs::one;
};

Choice& choice() {
  static Choice chosen;
  return chosen;
}

// NOLINTNEXTLINE(concurrency-mt-unsafe): libFuzzer has started no thread yet
[[noreturn]] void end_with(int status) { std::exit(status); }

void choose(std::span<char*> arguments) {
  std::vector<FuzzTarget> targets = fuzz_targets();
  for (const FuzzTarget& target : runtime_targets()) targets.push_back(target);
  for (std::string_view argument : arguments) {
    if (argument == "--all-outputs") choice().outputs = Outputs::all;
    const bool names_target = take_prefix(argument, "--target=");
    for (const FuzzTarget& target : targets) {
      if (argument == "--list") std::cout << target.name << '\n';
      if (names_target && argument == target.name) choice().target = target;
    }
    if (argument == "--list") end_with(0);
  }
  if (choice().target.run) return;
  std::cerr << "pass --target=NAME, with a name from --list\n";
  end_with(2);
}

}  // namespace
}  // namespace flamekit::test

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  flamekit::test::choose({*argv, static_cast<size_t>(*argc)});
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const auto& [target, outputs] = flamekit::test::choice();
  target.run({reinterpret_cast<const char*>(data), size}, outputs);
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
