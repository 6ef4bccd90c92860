#include "analysis/diff/noise.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace flamekit {

NoiseModel::NoiseModel(std::vector<RunScale> runs, bool has_counts, bool by_share,
                       std::optional<Pairing> pairing)
    : runs_(std::move(runs)),
      has_counts_(has_counts),
      by_share_(by_share),
      pairing_(pairing),
      pair_test_(pairing ? runs_.size() / 2 : 0, pairing.value_or(Pairing()).stopping) {
  for (const RunScale& run : runs_) {
    Side& side = run.is_after ? after_ : before_;
    ++side.runs;
    if (has_counts) side.samples += run.whole.samples.to_double();
    side.weight += run.whole.weight.to_double() * run.factor;
  }
}

NoiseBasis NoiseModel::basis() const {
  if (pairing_) return NoiseBasis::pairs;
  if (runs_.size() > 2) return NoiseBasis::runs;
  return has_counts_ ? NoiseBasis::counts : NoiseBasis::none;
}

PairedCosts NoiseModel::paired(std::span<const Cost> costs) const {
  const auto weight_of = [&](size_t run) {
    return costs[run].weight.to_double() * runs_[run].factor;
  };
  PairedCosts paired;
  const size_t pairs = pair_test_.pairs();
  for (size_t pair = 0; pair < pairs; ++pair) paired.add(weight_of(pair), weight_of(pairs + pair));
  const auto whole_of = [](const RunScale& run) { return run.whole.weight; };
  if (!pairing_ || !pairing_->has_exact_wholes ||
      !std::ranges::equal(costs, runs_, {}, &Cost::weight, whole_of))
    paired.set_step(std::max(before_.weight_per_sample(), after_.weight_per_sample()));
  return paired;
}

double NoiseModel::p_by_counts(double before, double after) const {
  if (by_share_) return p_of_proportions(before, before_.samples, after, after_.samples);
  // Equal weights take more samples on the side that has more runs, or lighter samples.
  double before_rate = before_.runs;
  double after_rate = after_.runs;
  if (before_.weight > 0 && after_.weight > 0) {
    before_rate *= before_.samples / before_.weight;
    after_rate *= after_.samples / after_.weight;
  }
  return p_of_counts(before, after, after_rate / (before_rate + after_rate));
}

NoiseModel::Spread NoiseModel::spread_of(std::span<const Cost> costs) const {
  const auto weight_of = [&](size_t run) {
    return costs[run].weight.to_double() * runs_[run].factor;
  };
  std::array<double, 2> means{};
  for (size_t run = 0; run < runs_.size(); ++run) {
    const bool is_after = runs_[run].is_after;
    means[is_after ? 1 : 0] += weight_of(run) / (is_after ? after_ : before_).runs;
  }
  Spread spread{.mean = std::abs(means[0] + means[1]) / 2, .difference = means[1] - means[0]};
  for (size_t run = 0; run < runs_.size(); ++run) {
    spread.variance += std::pow(weight_of(run) - means[runs_[run].is_after ? 1 : 0], 2) /
                       static_cast<double>(runs_.size() - 2);
  }
  spread.sampling_variance =
      std::pow(sampling_deviation(means[0], means[1]), 2) / (1 / before_.runs + 1 / after_.runs);
  return spread;
}

double NoiseModel::sampling_deviation(double before, double after) const {
  return std::sqrt(std::abs(before * before_.weight_per_sample()) / before_.runs +
                   std::abs(after * after_.weight_per_sample()) / after_.runs);
}

// Runs differ by more than sampling explains, because the machine drifts. That extra variance is
// taken to grow with the square of a function's cost, by one factor for the whole profile. The
// factor is the mean of all functions' own, weighted by their costs.
void NoiseModel::learn_spread(std::span<const Cost> costs) {
  if (runs_.size() <= 2) return;
  const Spread spread = spread_of(costs);
  if (spread.mean <= 0) return;
  weighted_drift_ += (spread.variance - spread.sampling_variance) / spread.mean;
  drift_weights_ += spread.mean;
}

double NoiseModel::usual_drift_variance(double cost) const {
  return std::max(weighted_drift_ / drift_weights_, 0.0) * std::pow(cost, 2);
}

double NoiseModel::drift_variance() const {
  return drift_weights_ == 0 ? 0 : usual_drift_variance(1) * (1 / before_.runs + 1 / after_.runs);
}

// Student's test of the two sides' means. A few runs may agree by luck, so their variance is never
// taken to be under `least_variance`.
double NoiseModel::p_of_means(const Spread& spread, double least_variance, double degrees) const {
  const double variance = std::max(spread.variance, least_variance);
  const double t = spread.difference / std::sqrt(variance * (1 / before_.runs + 1 / after_.runs));
  // Under this, p is over 0.04 whatever the degrees, and never significant. It is slow to compute.
  constexpr double kLeastTellingT = 2;
  return std::abs(t) < kLeastTellingT ? 1 : p_of_student(t, degrees);
}

// There are two ways to show a change. With many runs, the function's own spread is known well
// enough. With few, it is not, and Student's test can hardly ever pass; but the drift of all the
// functions is known, and knowing it is worth some more runs.
double NoiseModel::p_by_runs(std::span<const Cost> costs) const {
  constexpr double kRunsThatTheDriftIsWorth = 8;
  const Spread spread = spread_of(costs);
  if (spread.difference == 0) return 1;
  const double degrees = static_cast<double>(runs_.size()) - 2;
  const double by_own_spread = p_of_means(spread, spread.sampling_variance, degrees);
  if (drift_weights_ == 0) return by_own_spread;

  const double by_usual_drift =
      p_of_means(spread, spread.sampling_variance + usual_drift_variance(spread.mean),
                 degrees + kRunsThatTheDriftIsWorth);
  // Two tries are two chances of a false alarm, so the better p is doubled (Bonferroni).
  return 2 * std::min(by_own_spread, by_usual_drift);
}

// The p that so many samples would give if they lay as far as they can on one side. Where even that
// is not significant, the function is not counted among the tests.
double NoiseModel::least_p_by_counts(double samples) const {
  // A share cannot have more samples than its side.
  const double most_before = by_share_ ? std::min(samples, before_.samples) : samples;
  const double most_after = by_share_ ? std::min(samples, after_.samples) : samples;
  return std::min(p_by_counts(most_before, samples - most_before),
                  p_by_counts(samples - most_after, most_after));
}

// A change must pass each test that there is evidence for, so the larger p counts. Without any
// evidence, p stays zero and every change is reported.
Hypothesis NoiseModel::test(std::span<const Cost> costs) const {
  if (basis() == NoiseBasis::pairs) return {.p = pair_test_.p(paired(costs))};
  Hypothesis hypothesis{.p = 0};
  if (has_counts_) {
    double before = 0;
    double after = 0;
    for (size_t run = 0; run < runs_.size(); ++run) {
      (runs_[run].is_after ? after : before) += std::abs(costs[run].samples.to_double());
    }
    hypothesis = {.p = p_by_counts(before, after), .least_p = least_p_by_counts(before + after)};
  }
  if (basis() == NoiseBasis::runs) hypothesis.p = std::max(hypothesis.p, p_by_runs(costs));
  return hypothesis;
}

}  // namespace flamekit
