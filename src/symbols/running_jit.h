// What only the memory of a running JIT can add to its perf map.
#pragma once

#include <optional>
#include <string_view>

#include "symbols/unwind_rule.h"

namespace flamekit {

class RunningJit {
 public:
  virtual ~RunningJit() = default;

  // What it was last seen to hold back from a map of that size.
  virtual std::string_view unwritten_text(uint64_t written_bytes) const = 0;

  // Nothing where the frame pointer serves.
  virtual std::optional<UnwindRule> unwind_rule(uint64_t address) const = 0;
};

}  // namespace flamekit
