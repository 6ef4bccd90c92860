#include "analysis/diff/pairs.h"

#include <algorithm>

#include "analysis/diff/statistics.h"

namespace flamekit {

// Welford's updates, which do not lose a small spread beside a large mean.
void PairedCosts::add(double before, double after) {
  const double change = after - before;
  const double before_step = before - before_;
  const double change_step = change - change_;
  ++pairs_;
  before_ += before_step / pairs_;
  change_ += change_step / pairs_;
  before_squares_ += before_step * (before - before_);
  change_squares_ += change_step * (change - change_);
  products_ += before_step * (change - change_);
}

double PairedCosts::variance_of_change() const {
  return std::max(of_means(change_squares_), least_variance_ / pairs_);
}

PairTest::PairTest(size_t pairs, Stopping stopping) : pairs_(pairs), stopping_(stopping) {
  double low = 0;
  double high = 1000;
  if (pairs < 2 || p_of(high) > kMissRate) return;
  while (high - low > 1e-9) {
    const double middle = (low + high) / 2;
    (p_of(middle) > kMissRate ? low : high) = middle;
  }
  least_t_ = high;
}

double PairTest::p_of(double t) const {
  const auto pairs = static_cast<double>(pairs_);
  const double p =
      stopping_ == Stopping::any_time ? p_at_any_time(t, pairs) : p_of_student(t, pairs - 1);
  return p / part_of_miss_rate(stopping_);
}

double PairTest::p(const PairedCosts& costs) const {
  if (!change(costs).excludes_zero()) return 1;
  return p_of(costs.change_ / std::sqrt(costs.variance_of_change()));
}

Bounds PairTest::change(const PairedCosts& costs) const {
  if (std::isinf(least_t_)) return {};
  const double margin = least_t_ * std::sqrt(costs.variance_of_change());
  return {costs.change_ - margin, costs.change_ + margin};
}

// Fieller's interval: each r for which `change − r × before` passes for zero. That is where
// a·r² − 2b·r + c is not positive.
Bounds PairTest::relative_change(const PairedCosts& costs) const {
  constexpr double kAllGone = -1;
  if (std::isinf(least_t_)) return {.low = kAllGone};
  const double t2 = least_t_ * least_t_;
  const double a = costs.before_ * costs.before_ - t2 * costs.of_means(costs.before_squares_);
  const double b = costs.before_ * costs.change_ - t2 * costs.of_means(costs.products_);
  const double c = costs.change_ * costs.change_ - t2 * costs.variance_of_change();
  const double root = std::sqrt(std::max(b * b - a * c, 0.0));
  if (a > 0) return {std::max((b - root) / a, kAllGone), (b + root) / a};

  // The cost before cannot be told from zero, so one end is open.
  if (c <= 0) return {.low = kAllGone};
  return costs.change_ > 0 ? Bounds{.low = c / (b + root)} : Bounds{kAllGone, c / (b - root)};
}

}  // namespace flamekit
