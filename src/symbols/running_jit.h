// What a recording knows of a JIT's code besides its perf map, as it can look at the process.
#pragma once

#include <optional>
#include <string_view>

#include "symbols/unwind_rule.h"

namespace flamekit {

class RunningJit {
 public:
  virtual ~RunningJit() = default;

  // What it was last seen to hold back from a map of that size.
  virtual std::string_view unwritten_text(uint64_t /*written_bytes*/) const { return {}; }

  // For code that it has listed nowhere.
  virtual std::string_view name_at(uint64_t /*address*/) const { return {}; }

  // Nothing where the frame pointer serves.
  virtual std::optional<UnwindRule> unwind_rule(uint64_t address) = 0;
};

}  // namespace flamekit
