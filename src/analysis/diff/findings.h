// What an experiment with two commands has found, besides the comparison of their profiles.
#pragma once

#include <array>
#include <string>

#include "analysis/diff/causes.h"
#include "analysis/diff/decision.h"

namespace flamekit {

inline constexpr std::string_view kCpuTimeMetric = "cpu-time";
inline constexpr std::string_view kWallTimeMetric = "wall-time";

// Of whole runs, whatever the filters keep.
struct RunCosts {
  PairedCosts cpu_time;
  PairedCosts wall_time;
  PairedCosts peak_memory;
};

enum class Ending : uint8_t { clear, all_runs, out_of_time, interrupted };

struct Findings {
  std::array<std::string, 2> commands;  // before and after
  bool is_together = false;
  size_t cores = 0;  // that a pair shared, if it was pinned
  Tolerance tolerance;

  Ending ending = Ending::clear;
  Nanoseconds elapsed = 0;
  RunCosts costs;
  Decision decision;
  std::vector<Cause> causes;  // only of a change; they point into the comparison
};

}  // namespace flamekit
