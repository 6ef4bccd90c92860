// Picks allocations so that each byte has the same chance. The gaps between the picked bytes are
// exponential, so an allocation's chance is 1 - exp(-size / interval), whatever came before it.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

namespace flamekit::preload {

// It grows with the samples that a process has given. So a small program gets enough of them, and a
// large one is hardly slowed. Each sample is weighed by the interval that it was drawn with.
inline uint32_t interval_after(uint64_t samples) {
  constexpr uint64_t kFirst = 4 * 1024;
  constexpr uint64_t kLast = 512 * 1024;
  constexpr uint64_t kGrowth = 32;
  return static_cast<uint32_t>(std::min(kFirst + kGrowth * samples, kLast));
}

// One for each thread. All zeros is one that picks everything, until it draws.
class ByteSampler {
 public:
  // Even an empty object has a chance. After one that does not pass, it has to draw again.
  bool passes(uint64_t size) {
    const uint64_t bytes = std::max<uint64_t>(size, 1);
    if (bytes > bytes_to_pass_) return false;
    bytes_to_pass_ -= bytes;
    return true;
  }

  uint32_t interval() const { return interval_; }
  void seed(uint64_t seed) { random_ = seed; }

  void draw(uint32_t interval) {
    interval_ = interval;
    bytes_to_pass_ = static_cast<uint64_t>(-logarithm(next_fraction()) * interval);
  }

  void pick_none() { bytes_to_pass_ = UINT64_MAX; }

 private:
  // SplitMix64. Never zero.
  double next_fraction() {
    uint64_t bits = random_ += 0x9e37'79b9'7f4a'7c15;
    bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
    bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
    return static_cast<double>(((bits ^ bits >> 31) >> 11) + 1) * 0x1p-53;
  }

  // To five places, by the series of atanh. libm would be one more library in the program.
  static double logarithm(double number) {
    const auto bits = std::bit_cast<uint64_t>(number);
    const auto mantissa = std::bit_cast<double>(bits << 12 >> 12 | uint64_t{1023} << 52);
    const double z = (mantissa - 1) / (mantissa + 1);
    const double square = z * z;
    return std::numbers::ln2 * (static_cast<int>(bits >> 52) - 1023) +
           2 * z * (1 + square * (1. / 3 + square * (1. / 5 + square * (1. / 7 + square / 9))));
  }

  uint64_t bytes_to_pass_;
  uint64_t random_;
  uint32_t interval_;
};

}  // namespace flamekit::preload
