#include "analysis/measures.h"

#include <algorithm>

#include "base/text.h"

namespace flamekit {
namespace {

constexpr std::string_view kCountSuffix = "/samples";

// Each profiler has its own word for the time that code ran. perf adds modifiers and terms.
bool names_running_time(std::string_view name) {
  constexpr std::string_view kNames[] = {"cpu",        "cpu-clock", "cpu-time",
                                         "task-clock", "time",      "sampled-time"};
  return std::ranges::count(kNames, name.substr(0, name.find_first_of(":/"))) > 0;
}

bool is_running_time(const Metric& metric) {
  return metric.unit == units::kNanoseconds && names_running_time(metric.name);
}

// perf calls the periods of an event without a name `period`.
bool fires_as_code_runs(std::string_view event) {
  return event.empty() || event == "period" || names_running_time(event) ||
         (contains(event, "cycles") && !contains(event, "stall"));
}

// A bare count does not say what it counts, so it may be samples.
bool have_one_unit(const Metric& a, const Metric& b) {
  const auto counts = [](const Metric& metric) {
    return metric.unit == units::kCount || metric.unit == units::kSamples;
  };
  return a.unit == b.unit || (counts(a) && counts(b));
}

}  // namespace

bool is_sample_count(const Metric& metric) {
  return (metric.name == units::kSamples || metric.name.ends_with(kCountSuffix)) &&
         have_one_unit(metric, {.unit = std::string(units::kSamples)});
}

std::optional<MetricId> weight_behind(const Profile& profile, MetricId count) {
  for (const MetricId id : ids_of(profile.metrics)) {
    if (id != count && profile.metrics[id].sample_count == count) return id;
  }
  return std::nullopt;
}

std::string_view subject_of(const Profile& profile, MetricId count) {
  const Metric& metric = profile.metrics[count];
  std::string_view event = metric.event;
  if (const std::optional<MetricId> weight = weight_behind(profile, count)) {
    if (profile.metrics[*weight].unit == units::kBytes) return "allocations";
    event = profile.metrics[*weight].name;
  } else if (std::string_view name = metric.name;
             event.empty() && take_suffix(name, kCountSuffix)) {
    event = name;
  }
  return fires_as_code_runs(event) ? "running code" : event;
}

std::optional<MetricId> find_equivalent(const Profile& profile, const Profile& source,
                                        MetricId wanted) {
  const Metric& model = source.metrics[wanted];
  const auto is_equivalent = [&](MetricId id) {
    const Metric& metric = profile.metrics[id];
    if (is_sample_count(model)) {
      return is_sample_count(metric) && subject_of(profile, id) == subject_of(source, wanted);
    }
    return (metric.name == model.name && have_one_unit(metric, model)) ||
           (is_running_time(metric) && is_running_time(model));
  };
  // Of several, the one of the same name, and then the one that the profile is about.
  const MetricId main = profile.default_metric;
  for (const MetricId id : {profile.find_metric(model.name).value_or(main), main,
                            weight_behind(profile, main).value_or(main)}) {
    if (is_equivalent(id)) return id;
  }
  for (const MetricId id : ids_of(profile.metrics)) {
    if (is_equivalent(id)) return id;
  }
  return std::nullopt;
}

}  // namespace flamekit
