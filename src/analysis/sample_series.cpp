#include "analysis/sample_series.h"

#include <algorithm>

#include "analysis/span_tree.h"

namespace flamekit {
namespace {

void append_rows(const SampleTable& table, MetricId metric, bool are_slices, SampleSeries& series) {
  const LargeVector<Weight>* weights = table.column(metric);
  for (size_t row = 0; weights != nullptr && row < table.size(); ++row) {
    if ((*weights)[row].is_zero()) continue;
    series[table.tracks[row]].push_back(
        {(*weights)[row], table.stacks[row], table.time_at(row), are_slices});
  }
}

std::vector<SeriesSample> sum_neighbours(const std::vector<SeriesSample>& samples) {
  std::vector<SeriesSample> sums;
  for (const SeriesSample& sample : samples) {
    if (sums.empty() || sums.back().stack != sample.stack) sums.push_back({.stack = sample.stack});
    sums.back().weight += sample.weight;
  }
  std::erase_if(sums, [](const SeriesSample& sum) { return sum.weight.is_zero(); });
  return sums;
}

}  // namespace

IdVector<StackId, uint32_t> rank_heaviest_first(const Profile& profile, MetricId metric) {
  const StackTable& stacks = profile.stacks;
  IdVector<StackId, Weight> totals(stacks.size());
  for (const SampleTable& table : profile.tables) {
    const LargeVector<Weight>* weights = table.column(metric);
    for (size_t row = 0; weights != nullptr && row < table.size(); ++row)
      totals[table.stacks[row]] += (*weights)[row].magnitude();
  }
  IdVector<StackId, uint32_t> sizes(stacks.size(), 1);
  std::vector<StackId> nodes;
  for (size_t i = stacks.size() - 1; i > 0; --i) {
    const StackId node = nodes.emplace_back(id_at<StackId>(i));
    totals[stacks.parent(node)] += totals[node];
    sizes[stacks.parent(node)] += sizes[node];
  }
  // A parent's id is below its children's, so it is ranked before them.
  std::ranges::sort(nodes, {}, [&](StackId node) {
    return std::tuple(stacks.parent(node), Weight() - totals[node], node);
  });
  IdVector<StackId, uint32_t> ranks(stacks.size());
  IdVector<StackId, uint32_t> last_taken(stacks.size());
  for (const StackId node : nodes) {
    ranks[node] = last_taken[node] = last_taken[stacks.parent(node)] + 1;
    last_taken[stacks.parent(node)] += sizes[node];
  }
  return ranks;
}

SampleSeries series_in_time_order(const Profile& profile, MetricId metric) {
  SampleSeries series;
  for (const SampleTable& table : profile.tables) {
    if (table.kind == RowKind::spans && table.column(metric) != nullptr) {
      append_rows(slices_of(profile.stacks, table), metric, true, series);
    } else {
      append_rows(table, metric, false, series);
    }
  }
  for (auto& [track, samples] : series) std::ranges::stable_sort(samples, {}, &SeriesSample::time);
  return series;
}

SampleSeries series_heaviest_first(const Profile& profile, MetricId metric) {
  SampleSeries series;
  for (const SampleTable& table : profile.tables) append_rows(table, metric, false, series);
  const IdVector<StackId, uint32_t> ranks = rank_heaviest_first(profile, metric);
  for (auto& [track, samples] : series) {
    std::ranges::sort(samples, {}, [&](const SeriesSample& sample) { return ranks[sample.stack]; });
    samples = sum_neighbours(samples);
  }
  return series;
}

}  // namespace flamekit
