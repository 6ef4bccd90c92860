#include "pipeline/metric_names.h"

#include <fmt/format.h>

#include <map>

#include "analysis/measures.h"

namespace flamekit {
namespace {

struct InputMetric {
  Profile& profile;
  MetricId id;

  Metric& metric() const { return profile.metrics[id]; }
  bool is_agreed() const { return id == profile.default_metric; }
  std::string name_of(std::optional<MetricId> other) const {
    return other ? profile.metrics[*other].name : "";
  }
};

using Namesakes = std::vector<InputMetric>;

std::map<std::string, Namesakes> group_by_name(std::span<LoadedProfile> inputs) {
  std::map<std::string, Namesakes> groups;
  for (LoadedProfile& input : inputs) {
    for (const MetricId id : ids_of(input.profile.metrics))
      groups[input.profile.metrics[id].name].push_back({input.profile, id});
  }
  return groups;
}

template <class Property>
bool all_share(const Namesakes& group, Property property) {
  return std::ranges::all_of(
      group, [&](const InputMetric& one) { return property(one) == property(group.front()); });
}

// A count is named after its event, as a perf recording's further counts are.
std::string distinct_name(const InputMetric& one) {
  const Metric& metric = one.metric();
  if (metric.name != units::kSamples || !is_sample_count(metric)) {
    return fmt::format("{} ({})", metric.name, metric.unit);
  }
  const std::string weight = one.name_of(weight_behind(one.profile, one.id));
  return (!weight.empty() ? weight : metric.event.empty() ? "cpu" : metric.event) + "/samples";
}

void tell_apart(const Namesakes& group) {
  const auto meaning = [](const InputMetric& one) {
    const bool is_count = is_sample_count(one.metric());
    return std::pair(one.is_agreed(), is_count ? subject_of(one.profile, one.id)
                                               : std::string_view(one.metric().unit));
  };
  if (all_share(group, meaning)) return;
  for (const InputMetric& one : group) {
    if (!one.is_agreed()) one.metric().name = distinct_name(one);
  }
}

void keep_what_all_say(const Namesakes& group) {
  const auto keep_if_shared = [&](auto field, auto value_of) {
    if (all_share(group, [&](auto& one) { return value_of(one, one.metric().*field); })) return;
    for (const InputMetric& one : group) one.metric().*field = {};
  };
  const auto itself = [](const InputMetric&, const auto& value) { return value; };
  keep_if_shared(&Metric::event, itself);
  keep_if_shared(&Metric::period, itself);
  keep_if_shared(&Metric::sample_count, std::mem_fn(&InputMetric::name_of));
  keep_if_shared(&Metric::baseline, std::mem_fn(&InputMetric::name_of));
}

}  // namespace

void align_metrics(std::span<LoadedProfile> inputs, const Agreement& agreement) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    Profile& profile = inputs[i].profile;
    profile.default_metric = agreement.metrics[i];
    profile.metrics[profile.default_metric].name = agreement.shared.name;
    profile.metrics[profile.default_metric].unit = agreement.shared.unit;
    for (Metric& metric : profile.metrics) {
      if (is_sample_count(metric)) metric.unit = units::kSamples;
    }
  }
  for (const auto& [name, group] : group_by_name(inputs)) tell_apart(group);
  for (const auto& [name, group] : group_by_name(inputs)) keep_what_all_say(group);
}

}  // namespace flamekit
