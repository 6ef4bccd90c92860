#include "analysis/whole_weights.h"

#include <algorithm>

#include "analysis/sample_series.h"

namespace flamekit {
namespace {

struct Fraction {
  Weight* weight;
  StackId stack;
};

std::vector<Fraction> find_fractions(Profile& profile, MetricId metric) {
  std::vector<Fraction> fractions;
  for (SampleTable& table : profile.tables) {
    const auto column = std::ranges::find(table.metrics, metric);
    if (column == table.metrics.end()) continue;
    LargeVector<Weight>& weights =
        table.weights[static_cast<size_t>(column - table.metrics.begin())];
    for (size_t row = 0; row < table.size(); ++row) {
      if (!weights[row].is_whole()) fractions.push_back({&weights[row], table.stacks[row]});
    }
  }
  return fractions;
}

}  // namespace

std::vector<MetricId> round_weights(Profile& profile) {
  std::vector<MetricId> rounded;
  for (const MetricId metric : ids_of(profile.metrics)) {
    std::vector<Fraction> fractions = find_fractions(profile, metric);
    if (fractions.empty()) continue;
    rounded.push_back(metric);

    const IdVector<StackId, uint32_t> ranks = rank_heaviest_first(profile, metric);
    std::ranges::stable_sort(fractions, {}, [&](const Fraction& one) { return ranks[one.stack]; });
    Weight gains;
    Weight losses;
    for (const auto& [weight, stack] : fractions) {
      Weight& sum = weight->is_negative() ? losses : gains;
      const Weight before = sum.rounded();
      sum += *weight;
      *weight = sum.rounded() - before;
    }
  }
  return rounded;
}

}  // namespace flamekit
