// `/tmp/perf-PID.map`: the names that a JIT gives its code. It has no times, so where a JIT has
// reused memory the last name counts.
#pragma once

#include <string>

#include "base/range_map.h"

namespace flamekit {

std::string perf_map_path(int32_t pid);

class PerfMap {
 public:
  explicit PerfMap(std::string text);
  PerfMap(const PerfMap&) = delete;
  PerfMap& operator=(const PerfMap&) = delete;

  // Empty if the map does not have the address.
  std::string_view name_at(uint64_t address) const;

 private:
  const std::string text_;
  RangeMap<std::string_view> names_;
};

}  // namespace flamekit
