#include "pipeline/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/diff/difference.h"
#include "base/error.h"
#include "base/text.h"
#include "pipeline/captions.h"
#include "pipeline/filtering.h"
#include "pipeline/metric_agreement.h"
#include "render/reports/diff.h"

namespace flamekit {
namespace {

using Runs = std::span<const LoadedProfile>;

std::optional<std::vector<MetricId>> metrics_like(const Metric& wanted, Runs runs) {
  std::vector<MetricId> metrics;
  for (const LoadedProfile& run : runs) {
    const std::optional<MetricId> found = find_equivalent(run.profile, wanted);
    if (!found && !run.profile.is_empty()) return std::nullopt;
    metrics.push_back(found.value_or(run.profile.default_metric));
  }
  return metrics;
}

// Shares can be compared whatever they are shares of.
std::vector<MetricId> common_metrics(Runs runs, const std::string& name, bool normalize) {
  std::vector<MetricId> own;
  std::vector<std::string> descriptions;
  for (const LoadedProfile& run : runs) {
    if (!name.empty() && !run.profile.find_metric(name) && &run != &runs.back()) continue;
    own.push_back(choose_metric(run.profile, {.metric = name}));
    const Metric& metric = run.profile.metrics[own.back()];
    if (auto metrics = metrics_like(metric, runs)) return *std::move(metrics);
    descriptions.push_back(fmt::format("{} has {}", run.origins.front().name, metric.name));
  }
  if (normalize && own.size() == runs.size()) return own;
  throw Error(
      fmt::format("the inputs measure different things: {}; pass --metric with one that all have, "
                  "--unit to say what folded weights are, or --normalize to compare shares",
                  join(descriptions, ", ")));
}

std::string title_of_side(Runs side) {
  std::vector<Origin> origins;
  for (const LoadedProfile& run : side) origins.push_back(run.origins.front());
  return title_for(origins);
}

// `old/perf.data → new/perf.data` needs its folders.
std::string title_of_both(Runs before, Runs after) {
  if (title_of_side(before) != title_of_side(after))
    return title_of_side(before) + " → " + title_of_side(after);
  return before.front().origins.front().name + " → " + after.front().origins.front().name;
}

std::string describe_kept(Runs runs, std::span<const MetricId> metrics) {
  double sum = 0;
  for (size_t i = 0; i < runs.size(); ++i) sum += kept_share(runs[i], metrics[i]);
  return format_share(sum / static_cast<double>(runs.size()));
}

// A filter rightly finds nothing on the side that lacks the code.
Diagnostics gather_diagnostics(Runs runs) {
  Diagnostics all;
  for (const LoadedProfile& run : runs) all.append(run.diagnostics);
  for (const Diagnostic& entry : all.entries()) {
    if (entry.reason.code == kNothingKept.code && entry.count == runs.size()) {
      throw Error(fmt::format("{}: {}", kNothingKept.what, entry.first_detail));
    }
  }
  all.remove(kNothingKept);
  all.remove(kFiltered);
  const auto is_idle = [](const LoadedProfile& run) { return run.diagnostics.has(kIdleFilter); };
  if (!std::ranges::all_of(runs, is_idle)) all.remove(kIdleFilter);
  return all;
}

}  // namespace

LoadedComparison compare_profiles(std::vector<LoadedProfile> before,
                                  std::vector<LoadedProfile> after, const std::string& metric,
                                  bool normalize) {
  std::string title = title_of_both(before, after);
  const size_t first_after = before.size();
  std::vector<LoadedProfile> all = std::move(before);
  std::ranges::move(after, std::back_inserter(all));
  Diagnostics diagnostics = gather_diagnostics(all);
  const std::vector<MetricId> metrics = common_metrics(all, metric, normalize);

  std::vector<std::string> remarks;
  if (normalize) remarks.emplace_back("scaled to equal totals");
  if (std::ranges::any_of(
          all, [](const LoadedProfile& run) { return run.diagnostics.has(kFiltered); })) {
    remarks.push_back(fmt::format(
        "filters kept {} before and {} after", describe_kept(Runs(all).first(first_after), metrics),
        describe_kept(Runs(all).subspan(first_after), std::span(metrics).subspan(first_after))));
  }
  std::vector<Run> runs;
  for (size_t i = 0; i < all.size(); ++i) {
    const std::optional<MetricId> count = sample_count_of(all[i].profile, metrics[i]);
    const Cost whole{unfiltered_total(all[i], metrics[i]),
                     count ? unfiltered_total(all[i], *count) : Weight()};
    runs.push_back({std::move(all[i].profile), metrics[i], whole, i >= first_after});
  }
  return {Comparison(std::move(runs), normalize), std::move(title), std::move(remarks),
          std::move(diagnostics)};
}

LoadedProfile as_profile(const LoadedComparison& loaded, std::optional<RootBy> root) {
  const Comparison& comparison = loaded.comparison;
  // A title is a base name, which slashes would cut.
  LoadedProfile difference{difference_profile(comparison, root),
                           {{replace_all(loaded.title, "/", "∕"), "diff"}},
                           loaded.diagnostics};
  std::vector<std::string> remarks = loaded.remarks;
  remarks.push_back(describe_noise(comparison));
  difference.diagnostics.report(kCompared, {}, join(remarks, " · "));
  if (comparison.noise().basis() != NoiseBasis::none)
    difference.noise = std::make_shared<FrameNoise>(comparison);
  return difference;
}

}  // namespace flamekit
