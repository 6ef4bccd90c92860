// What the user may choose about how samples are read.
#pragma once

#include <cstdint>

#include "symbols/options.h"

namespace flamekit::sampling {

enum class HeapMode : uint8_t { none, sampled, exact };

struct Options {
  SymbolOptions symbols;
  unsigned threads = 1;
  bool merge_hybrid_events = true;  // `cpu_core/cycles/` and `cpu_atom/cycles/` are one metric
  bool prefers_wall_time = false;   // as the default metric, if there is any
};

}  // namespace flamekit::sampling
