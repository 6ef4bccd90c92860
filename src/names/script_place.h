// Profilers of Python and Ruby write a frame's file and line into its name.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace flamekit {

// The views point into the name.
struct ScriptPlace {
  std::string_view function;
  std::string_view file;   // empty for a method that Ruby has in C
  uint32_t line = 0;       // zero if it is not given
  bool is_native = false;  // an extension's C, C++, Cython or Rust, among a script's frames
};

// Knows py-spy's `run (job.py:12)`, rbspy's `run - job.rb:12` and `run - job.rb line 12`, and
// Austin's `job.py:run:12`. Any name may hold such punctuation, so the file must be a source file.
std::optional<ScriptPlace> parse_script_place(std::string_view name);

}  // namespace flamekit
