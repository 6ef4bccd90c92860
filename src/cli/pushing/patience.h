// How long to wait for a server: between attempts, and in all.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <random>

namespace flamekit::cli {

using SteadyClock = std::chrono::steady_clock;

// Pauses that double, with jitter, so that a fleet does not come back all at once.
class Backoff {
 public:
  // Never shorter than the server has asked for.
  std::chrono::milliseconds next_pause(std::optional<std::chrono::seconds> asked) {
    std::uniform_int_distribution<int64_t> jitter(longest_.count() / 2, longest_.count());
    longest_ = std::min(2 * longest_, kLast);
    return std::max<std::chrono::milliseconds>(std::chrono::milliseconds(jitter(random_)),
                                               asked.value_or(std::chrono::seconds(0)));
  }

  void reset() { longest_ = kFirst; }

 private:
  static constexpr std::chrono::milliseconds kFirst{500};
  static constexpr std::chrono::milliseconds kLast{30'000};

  std::chrono::milliseconds longest_ = kFirst;
  std::minstd_rand random_{std::random_device()()};
};

class Deadline {
 public:
  // Without a time, it never comes.
  explicit Deadline(std::optional<std::chrono::milliseconds> time = {}) {
    if (time) end_ = SteadyClock::now() + *time;
  }

  bool comes_before(SteadyClock::time_point time) const { return end_ < time; }
  bool has_passed() const { return comes_before(SteadyClock::now()); }

  // After Ctrl-C. A server that is well still gets the last profile.
  void hurry() { end_ = std::min(end_, SteadyClock::now() + std::chrono::seconds(2)); }

 private:
  SteadyClock::time_point end_ = SteadyClock::time_point::max();
};

}  // namespace flamekit::cli
