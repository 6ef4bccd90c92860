// What the fuzzer feeds. The unit tests feed the same functions with what it has found.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace flamekit::test {

// Fuzzing writes one output for each input, picked by its bytes, to stay quick.
enum class Outputs : bool { one, all };

struct FuzzTarget {
  std::string name;

  // Throws nothing unless a promise is broken.
  std::function<void(std::string_view bytes, Outputs outputs)> run;
};

std::vector<FuzzTarget> fuzz_targets();

// These read a process's memory, and most start an interpreter or a JVM. Only the fuzzer runs them.
std::vector<FuzzTarget> runtime_targets();

// Throws std::logic_error, which no code under test catches.
inline void require(bool holds, std::string_view promise, std::string_view evidence = {}) {
  if (!holds) throw std::logic_error(std::string(promise).append(": ").append(evidence));
}

// One for each input format, and `detection`.
std::vector<FuzzTarget> profile_targets();

void fuzz_names(std::string_view bytes, Outputs outputs);
void fuzz_unwinder(std::string_view bytes, Outputs outputs);
void fuzz_symbol_files(std::string_view bytes, Outputs outputs);
void fuzz_binary(std::string_view bytes, Outputs outputs);

}  // namespace flamekit::test
