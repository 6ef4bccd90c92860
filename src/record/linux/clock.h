// The clock of a recording, which is also that of perf's records and of JIT dumps.
#pragma once

#include <chrono>
#include <ctime>
#include <optional>

#include "model/units.h"

namespace flamekit {

inline std::optional<Nanoseconds> read_clock(clockid_t clock) {
  timespec now{};
  if (clock_gettime(clock, &now) != 0) return std::nullopt;
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

inline Nanoseconds monotonic_time() { return read_clock(CLOCK_MONOTONIC).value_or(0); }
inline Nanoseconds time_of_this_thread() { return read_clock(CLOCK_THREAD_CPUTIME_ID).value_or(0); }

inline timespec as_timespec(std::chrono::nanoseconds time) {
  return {time.count() / 1'000'000'000, time.count() % 1'000'000'000};
}

}  // namespace flamekit
