#include "pipeline/metric_agreement.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/view.h"
#include "base/error.h"
#include "base/text.h"

namespace flamekit {
namespace {

constexpr Reason kSameTime{Severity::note, "metrics-joined", "two measures of time were added up",
                           ""};

// Each profiler has its own word for the time that code ran.
bool is_running_time(const Metric& metric) {
  constexpr std::string_view kNames[] = {"cpu", "cpu-clock", "task-clock", "time"};
  const std::string_view name = std::string_view(metric.name).substr(0, metric.name.find(':'));
  return metric.unit == units::kNanoseconds && std::ranges::count(kNames, name) > 0;
}

// A bare count does not say what it counts, so it may be samples.
bool counts_samples(const Metric& metric) {
  return metric.unit == units::kCount || metric.unit == units::kSamples;
}

std::optional<MetricId> find_by_name(const Profile& profile, std::string_view name) {
  const std::optional<MetricId> found = profile.find_metric(name);
  return found && profile.metrics[*found].name == name ? found : std::nullopt;
}

std::string list_metrics(const Profile& profile) {
  std::vector<std::string_view> names;
  for (const MetricId id : listed_metrics(profile)) names.emplace_back(profile.metrics[id].name);
  return join(names, ", ");
}

}  // namespace

std::optional<MetricId> find_equivalent(const Profile& profile, const Metric& wanted) {
  const std::optional<MetricId> named = find_by_name(profile, wanted.name);
  if (named && profile.metrics[*named].unit == wanted.unit) return named;
  for (const MetricId id : ids_of(profile.metrics)) {
    if (is_running_time(wanted) && is_running_time(profile.metrics[id])) return id;
  }
  return std::nullopt;
}

MetricAgreement::MetricAgreement(const LoadedProfile& first, const std::string& wanted)
    : first_input_(first.origins.front().name),
      metrics_(first.profile.metrics),
      chosen_(choose_metric(first.profile, {.metric = wanted})) {}

void MetricAgreement::align(LoadedProfile& next) const {
  const Metric& chosen = metrics_[chosen_];
  if (!find_by_name(next.profile, chosen.name)) {
    const std::optional<MetricId> same = find_equivalent(next.profile, chosen);
    if (!same) {
      refuse(next, fmt::format("that measures {}, and this has {}; pass --metric with one that "
                               "both have",
                               chosen.name, list_metrics(next.profile)));
    }
    std::string& name = next.profile.metrics[*same].name;
    next.diagnostics.report(kSameTime, {}, fmt::format("{} counts as {}", name, chosen.name));
    name = chosen.name;
  }
  align_units(next);
}

void MetricAgreement::align_units(LoadedProfile& next) const {
  for (const Metric& first : metrics_) {
    const std::optional<MetricId> id = find_by_name(next.profile, first.name);
    if (!id) continue;
    Metric& metric = next.profile.metrics[*id];
    if (counts_samples(first) && counts_samples(metric)) metric.unit = first.unit;
    if (metric.unit == first.unit) continue;
    refuse(next, fmt::format("that has {} in {}, and this in {}; read them separately", first.name,
                             first.unit, metric.unit));
  }
}

void MetricAgreement::refuse(const LoadedProfile& next, std::string_view conflict) const {
  throw Error(fmt::format("{}: cannot merge with {}: {}", next.origins.front().name, first_input_,
                          conflict));
}

}  // namespace flamekit
