// `/tmp/perf-PID.map`: the names that a JIT gives its code. It has no times, so where a JIT has
// reused memory the last name counts.
#pragma once

#include <deque>
#include <string>

#include "base/range_map.h"

namespace flamekit {

std::string perf_map_path(int32_t pid);

class PerfMap {
 public:
  explicit PerfMap(std::string text) { add(std::move(text)); }
  PerfMap(const PerfMap&) = delete;
  PerfMap& operator=(const PerfMap&) = delete;

  // `text` starts where the last whole line so far ends, which is after `size` bytes.
  void add(std::string text);
  uint64_t size() const { return size_; }

  // The last bytes before there. A file that no longer has them has been written anew.
  std::string_view tail() const;

  // Empty if the map does not have the address.
  std::string_view name_at(uint64_t address) const;

 private:
  std::deque<std::string> texts_;  // the names point into them
  uint64_t size_ = 0;
  RangeMap<std::string_view> names_;
};

}  // namespace flamekit
