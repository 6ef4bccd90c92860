#include "analysis/view.h"

#include <fmt/format.h>

#include <set>

#include "analysis/roots.h"
#include "base/error.h"

namespace flamekit {

std::optional<MetricId> find_chosen_metric(const Profile& profile, const std::string& name) {
  if (name.empty()) return profile.default_metric;
  if (const auto exact = profile.find_metric(name)) return exact;

  std::vector<MetricId> with_modifiers = listed_metrics(profile);
  std::erase_if(with_modifiers,
                [&](MetricId id) { return !profile.metrics[id].name.starts_with(name + ":"); });
  return with_modifiers.size() == 1 ? std::optional(with_modifiers.front()) : std::nullopt;
}

MetricId choose_metric(const Profile& profile, const ViewOptions& view) {
  if (const auto found = find_chosen_metric(profile, view.metric)) return *found;
  throw UsageError(fmt::format("the profile has no metric '{}'; pass --metric with one of: {}",
                               view.metric, join_metric_names(profile, listed_metrics(profile))));
}

std::vector<MetricId> listed_metrics(const Profile& profile) {
  std::set<MetricId> counts_of_others;
  for (const MetricId id : ids_of(profile.metrics)) {
    const std::optional<MetricId> count = profile.metrics[id].sample_count;
    if (count && *count != id) counts_of_others.insert(*count);
  }
  std::vector<MetricId> listed;
  for (const MetricId id : ids_of(profile.metrics)) {
    if (!counts_of_others.contains(id) || profile.metrics[id].name == units::kSamples)
      listed.push_back(id);
  }
  return listed;
}

std::vector<std::string> unwritten_metrics(const Profile& profile,
                                           const std::set<MetricId>& written) {
  std::set<MetricId> covered = written;
  for (const MetricId id : written) covered.insert(profile.metrics[id].sample_count.value_or(id));
  std::vector<std::string> names;
  for (const MetricId id : listed_metrics(profile)) {
    const Metric& metric = profile.metrics[id];
    if (covered.contains(id) || written.contains(metric.sample_count.value_or(id))) continue;
    names.push_back(metric.name);
  }
  return names;
}

TreeShape shape_for(const Profile& profile, const ViewOptions& view) {
  const MetricId id = choose_metric(profile, view);
  const Metric& metric = profile.metrics[id];
  return {.weights = id,
          .baseline = view.metric.empty() ? metric.baseline : std::nullopt,
          .counts = metric.sample_count == id ? std::nullopt : metric.sample_count,
          .root = root_namer(profile, view.root.value_or(profile.default_root)),
          .zoom = view.zoom};
}

}  // namespace flamekit
