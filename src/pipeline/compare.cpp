#include "pipeline/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/diff/difference.h"
#include "analysis/filters/apply.h"
#include "analysis/view.h"
#include "base/error.h"
#include "base/text.h"
#include "model/merge.h"
#include "pipeline/captions.h"
#include "pipeline/filtering.h"
#include "pipeline/metric_agreement.h"
#include "pipeline/write.h"
#include "render/reports/diff.h"

namespace flamekit {
namespace {

using Runs = std::span<const LoadedProfile>;

// A run that crashed, or was never sampled, would pass for one that costs nothing. A metric that is
// not sampled may rightly fall to zero beside others, as the bytes still in use do.
void refuse_if_empty(const LoadedProfile& run, std::optional<MetricId> metric) {
  const auto is_zero = [&](MetricId id) {
    return unfiltered_total(run, id).is_zero() && magnitude_of(run.profile, id).is_zero();
  };
  bool is_empty = true;
  for (const MetricId id : ids_of(run.profile.metrics)) is_empty = is_empty && is_zero(id);
  if (is_empty || (metric && sample_count_of(run.profile, *metric) && is_zero(*metric))) {
    throw Error(fmt::format(
        "{}: the run has no samples, so there is nothing to compare; check that the program ran, "
        "or record for longer",
        run.origins.front().name));
  }
}

// Shares can be compared whatever they are shares of.
std::vector<MetricId> common_metrics(Runs runs, const std::string& name, bool normalize,
                                     Diagnostics& diagnostics) {
  if (const std::optional<Agreement> agreement = agree_on_metric(runs, name)) {
    if (!normalize) report_agreement(runs, *agreement, name, diagnostics);
    return agreement->metrics;
  }
  std::vector<MetricId> own;
  for (const LoadedProfile& run : runs) {
    if (const auto metric = find_chosen_metric(run.profile, name)) own.push_back(*metric);
  }
  if (normalize && own.size() == runs.size()) return own;
  throw Error(fmt::format(
      "the inputs measure different things: {}. --unit says what folded or drawn weights are, and "
      "--normalize compares shares of anything",
      describe_disagreement(runs, name)));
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

// `lengths` is empty unless the runs are ranges of one profile.
LoadedComparison compare_runs(std::vector<LoadedProfile> all, size_t first_after, std::string title,
                              const std::vector<Nanoseconds>& lengths, const std::string& metric,
                              bool normalize, std::optional<Pairing> pairing = {}) {
  for (const LoadedProfile& run : all) refuse_if_empty(run, std::nullopt);
  Diagnostics diagnostics = gather_diagnostics(all);
  const std::vector<MetricId> metrics = common_metrics(all, metric, normalize, diagnostics);
  for (size_t i = 0; i < all.size(); ++i) refuse_if_empty(all[i], metrics[i]);

  std::vector<std::string> remarks;
  if (normalize) remarks.emplace_back("scaled to equal totals");
  if (!normalize && !lengths.empty() && lengths.front() != lengths.back())
    remarks.emplace_back("scaled to equal lengths of time");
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
    if (!lengths.empty()) runs.back().length = lengths[i];
  }
  return {Comparison(std::move(runs), normalize, pairing), std::move(title), std::move(remarks),
          std::move(diagnostics)};
}

// Shares are of the range, and not of the whole profile.
LoadedProfile cut_range(const LoadedProfile& whole, Interval range, LoadOptions options) {
  const auto copy = [&] { return copy_profile(whole.profile, options.named_needs()); };
  options.filters.select.time.reset();
  const bool drops_more = options.filters.drops_rows();
  options.filters.select.time = range;
  LoadedProfile side{copy(), whole.origins, whole.diagnostics};
  filter_profile(side, options);
  if (!drops_more) side.diagnostics.remove(kFiltered);

  const Profile in_range = apply_filters(copy(), {.select = {.time = range}}, {});
  side.unfiltered = {};
  for (const MetricId id : ids_of(in_range.metrics)) side.unfiltered.add(in_range.total(id));
  return side;
}

}  // namespace

LoadedComparison compare_profiles(std::vector<LoadedProfile> before,
                                  std::vector<LoadedProfile> after, const std::string& metric,
                                  bool normalize) {
  for (std::vector<LoadedProfile>* side : {&before, &after}) {
    std::ranges::stable_sort(*side, {},
                             [](const LoadedProfile& run) { return run.origins.front().name; });
  }
  std::string title = title_of_both(before, after);
  const size_t first_after = before.size();
  std::vector<LoadedProfile> all = std::move(before);
  std::ranges::move(after, std::back_inserter(all));
  return compare_runs(std::move(all), first_after, std::move(title), {}, metric, normalize);
}

LoadedComparison compare_pairs(Runs before, Runs after, const std::string& metric,
                               Pairing pairing) {
  std::vector<LoadedProfile> all;
  for (const Runs side : {before, after}) {
    for (const LoadedProfile& run : side) all.push_back(copy_for(run, {}));
  }
  std::string title =
      before.front().origins.front().name + " → " + after.front().origins.front().name;
  return compare_runs(std::move(all), before.size(), std::move(title), {}, metric,
                      /*normalize=*/false, pairing);
}

LoadedComparison compare_ranges(const LoadedProfile& whole, Interval base,
                                const LoadOptions& options, bool normalize) {
  std::vector<LoadedProfile> sides;
  std::vector<Nanoseconds> lengths;
  std::vector<std::string> titles;
  const TimeRange times = whole.profile.time_range.value_or(TimeRange());
  for (const Interval& range : {base, *options.filters.select.time}) {
    sides.push_back(cut_range(whole, range, options));
    const Nanoseconds end = std::min(range.end, times.last - times.first);
    const Nanoseconds start = std::min(range.start, end);
    lengths.push_back(end - start);
    titles.push_back(fmt::format("{} to {}", format_quantity(Weight(start), units::kNanoseconds),
                                 format_quantity(Weight(end), units::kNanoseconds)));
    sides.back().origins.front().name += ", " + titles.back();
  }
  // Both have the notes from reading, which are to be said once.
  for (const Diagnostic& entry : whole.diagnostics.entries())
    sides.back().diagnostics.remove(entry.reason);
  std::string title = title_for(whole.origins);
  title += (title.empty() ? "" : ", ") + join(titles, " → ");
  return compare_runs(std::move(sides), 1, std::move(title), lengths, options.metric, normalize);
}

LoadedProfile as_profile(const LoadedComparison& loaded, std::optional<RootBy> root,
                         std::vector<std::string> caption) {
  const Comparison& comparison = loaded.comparison;
  auto [profile, runs] = difference_of(comparison, root);
  // A title is a base name, which slashes would cut.
  LoadedProfile difference{
      std::move(profile), {{replace_all(loaded.title, "/", "∕"), "diff"}}, loaded.diagnostics};
  if (caption.empty()) {
    caption = loaded.remarks;
    caption.push_back(describe_noise(comparison));
  }
  difference.diagnostics.report(kCompared, {}, join(caption, " · "));
  if (comparison.is_open_to_drift()) difference.diagnostics.report(kDrift);
  if (comparison.noise().basis() != NoiseBasis::none)
    difference.noise = std::make_shared<FrameNoise>(comparison, std::move(runs));
  return difference;
}

}  // namespace flamekit
