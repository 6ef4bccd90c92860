#include "analysis/measures.h"

#include <fmt/format.h>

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

// pprof's words for what flamekit's readers of heap profiles measure.
std::string_view common_name(const Metric& metric) {
  constexpr std::pair<std::string_view, std::string_view> kHeapNames[] = {
      {"alloc_space", "allocated"},
      {"alloc_objects", "allocated-objects"},
      {"inuse_space", "live"},
      {"inuse_objects", "live-objects"},
      {"space", "live"},
      {"objects", "live-objects"}};
  for (const auto& [theirs, ours] : kHeapNames) {
    if (metric.name == theirs && metric.name != metric.unit) return ours;
  }
  return metric.name;
}

// A bare count does not say what it counts, so it may be samples or objects.
std::string_view common_unit(const Metric& metric) {
  if (metric.unit == units::kCount && common_name(metric).ends_with("-objects")) return "objects";
  return metric.unit == units::kSamples ? units::kCount : std::string_view(metric.unit);
}

}  // namespace

bool is_sample_count(const Metric& metric) {
  return (metric.name == units::kSamples || metric.name.ends_with(kCountSuffix)) &&
         common_unit(metric) == units::kCount;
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

std::string measure_of(const Profile& profile, MetricId id) {
  const Metric& metric = profile.metrics[id];
  if (is_sample_count(metric)) return fmt::format("samples of {}", subject_of(profile, id));
  if (is_running_time(metric)) return "running time";
  const std::string_view unit = common_unit(metric);
  return metric.name == unit ? metric.name : fmt::format("{} in {}", common_name(metric), unit);
}

bool follows_speed(const Profile& profile, MetricId id) {
  if (is_sample_count(profile.metrics[id])) {
    const std::optional<MetricId> weight = weight_behind(profile, id);
    if (!weight) return subject_of(profile, id) == "running code";
    id = *weight;
  }
  const Metric& metric = profile.metrics[id];
  return metric.unit == units::kNanoseconds || metric.name == units::kCount ||
         fires_as_code_runs(metric.name);
}

std::optional<MetricId> find_equivalent(const Profile& profile, const Profile& source,
                                        MetricId wanted) {
  const Metric& model = source.metrics[wanted];
  const std::string measure = measure_of(source, wanted);
  const auto is_equivalent = [&](MetricId id) { return measure_of(profile, id) == measure; };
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
