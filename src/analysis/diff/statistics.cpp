#include "analysis/diff/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace flamekit {
namespace {

struct Observation {
  double seen;
  double expected;
};

// The likelihood-ratio test. Each count first moves half a sample toward its expectation, which
// keeps the test honest for a handful of samples.
double p_of_observations(std::initializer_list<Observation> observations) {
  double half_deviance = 0;
  for (const auto& [seen, expected] : observations) {
    const double moved = seen - std::clamp(seen - expected, -0.5, 0.5);
    if (moved > 0 && expected > 0) half_deviance += moved * std::log(moved / expected);
  }
  return std::erfc(std::sqrt(std::max(half_deviance, 0.0)));
}

}  // namespace

double p_of_counts(double before, double after, double after_share) {
  const double both = before + after;
  return p_of_observations({{before, both * (1 - after_share)}, {after, both * after_share}});
}

double p_of_proportions(double before, double before_samples, double after, double after_samples) {
  if (before_samples <= 0 || after_samples <= 0) return 1;
  const double share = (before + after) / (before_samples + after_samples);
  return p_of_observations({{before, before_samples * share},
                            {before_samples - before, before_samples * (1 - share)},
                            {after, after_samples * share},
                            {after_samples - after, after_samples * (1 - share)}});
}

// With t = √ν·cot θ, the two tails are the integral of sin^(ν−1) from 0 to θ, over that to π/2.
double p_of_student(double t, double degrees_of_freedom) {
  constexpr int kSteps = 128;
  const auto integral = [&](double end) {
    double sum = 0;
    for (int step = 0; step <= kSteps; ++step) {
      const int simpson = step % kSteps == 0 ? 1 : 2 + 2 * (step % 2);
      sum += simpson * std::pow(std::sin(end * step / kSteps), degrees_of_freedom - 1);
    }
    return sum * end;
  };
  return integral(std::atan2(std::sqrt(degrees_of_freedom), std::abs(t))) /
         integral(std::numbers::pi / 2);
}

// One over a Bayes factor, which by Ville's inequality passes 1/p with a chance of at most p, ever.
// The factor is Wang and Ramdas's, in "Anytime-valid t-tests and confidence sequences for Gaussian
// means with unknown variance": the mean, in standard deviations, has a normal prior.
double p_at_any_time(double t, double values) {
  // Any variance is valid. This one needs the fewest values for means of one to three deviations.
  constexpr double kPriorVariance = 4;
  const double spread = 1 + values * kPriorVariance;
  const double unexplained = (values - 1) / (values - 1 + t * t);
  const double ratio = unexplained + (1 - unexplained) / spread;
  return std::min(std::sqrt(spread) * std::pow(ratio, values / 2), 1.0);
}

std::vector<bool> find_significant(std::span<const Hypothesis> hypotheses, double rate) {
  std::vector<double> least;
  for (const Hypothesis& hypothesis : hypotheses) least.push_back(hypothesis.least_p);
  std::ranges::sort(least);
  // The smallest number of tests such that no more than that many could pass at their share.
  size_t tests = 1;
  while (tests < least.size() && least[tests] <= rate / static_cast<double>(tests)) ++tests;

  std::vector<size_t> testable;
  for (size_t i = 0; i < hypotheses.size(); ++i) {
    if (hypotheses[i].least_p <= rate / static_cast<double>(tests)) testable.push_back(i);
  }
  std::ranges::stable_sort(testable, {}, [&](size_t i) { return hypotheses[i].p; });
  std::vector<bool> significant(hypotheses.size());
  for (size_t rank = 0; rank < testable.size(); ++rank) {
    if (hypotheses[testable[rank]].p > rate / static_cast<double>(testable.size() - rank)) break;
    significant[testable[rank]] = true;
  }
  return significant;
}

}  // namespace flamekit
