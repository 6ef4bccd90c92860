// What follows from runs that were made in pairs, so that the two of a pair met the same machine.
// docs/compare.md gives the method.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace flamekit {

// The chance that an interval misses the truth.
inline constexpr double kMissRate = 0.05;

struct Bounds {
  bool excludes_zero() const { return low > 0 || high < 0; }
  bool lie_within(double margin) const { return low >= -margin && high <= margin; }

  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

// How the number of pairs came about.
enum class Stopping : uint8_t {
  planned,      // nothing could have stopped them sooner
  at_deadline,  // the time was up, and their results had not stopped them sooner
  any_time,     // their results were watched, which gives many tries at a false alarm
};

// A watched experiment can miss either on the way or at its deadline, so the two share the rate.
constexpr double part_of_miss_rate(Stopping stopping) {
  constexpr double kParts[] = {1, 0.6, 0.4};
  return kParts[static_cast<size_t>(stopping)];
}

// One cost, as it was in each pair.
class PairedCosts {
 public:
  void add(double before, double after);

  // Sampled costs come in steps, and so may agree by luck.
  void set_step(double step) { least_variance_ = 2 * step * step; }

  double before() const { return before_; }
  double after() const { return before_ + change_; }

  // Of its mean. Only for two pairs or more.
  double variance_of_change() const;

 private:
  friend class PairTest;

  double of_means(double squares) const { return squares / (pairs_ - 1) / pairs_; }

  double pairs_ = 0;
  double before_ = 0;  // a mean, as is the next
  double change_ = 0;
  double before_squares_ = 0;  // sums of products of deviations from those
  double change_squares_ = 0;
  double products_ = 0;
  double least_variance_ = 0;
};

class PairTest {
 public:
  PairTest(size_t pairs, Stopping stopping);

  size_t pairs() const { return pairs_; }

  // That the mean change is zero. It is 1 wherever it is over `kMissRate`.
  double p(const PairedCosts& costs) const;

  Bounds change(const PairedCosts& costs) const;

  // As a fraction of the mean before. It excludes zero just when `change` does.
  Bounds relative_change(const PairedCosts& costs) const;

 private:
  double p_of(double t) const;

  size_t pairs_;
  Stopping stopping_;
  double least_t_ = HUGE_VAL;  // that which has a p of `kMissRate`, if so few pairs can give one
};

}  // namespace flamekit
