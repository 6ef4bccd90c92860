#include "formats/interchange/pprof/metrics.h"

#include <fmt/format.h>

namespace flamekit::pprof {
namespace {

struct Unit {
  std::string_view word;
  std::string_view base;
  int64_t scale = 1;
};

constexpr Unit kUnits[] = {
    {"", units::kCount},
    {"nanoseconds", units::kNanoseconds},
    {"microseconds", units::kNanoseconds, 1'000},
    {"us", units::kNanoseconds, 1'000},
    {"milliseconds", units::kNanoseconds, 1'000'000},
    {"ms", units::kNanoseconds, 1'000'000},
    {"seconds", units::kNanoseconds, 1'000'000'000},
    {"s", units::kNanoseconds, 1'000'000'000},
    {"byte", units::kBytes},
    {"kilobytes", units::kBytes, 1 << 10},
    {"megabytes", units::kBytes, 1 << 20},
};

Unit unit_of(const Document& document, const ValueTypeMessage& type) {
  const std::string_view word = document.text(type.unit);
  if (word == units::kCount && document.text(type.name) == units::kSamples) {
    return {word, units::kSamples};
  }
  const auto* const known = std::ranges::find(kUnits, word, &Unit::word);
  return known != std::end(kUnits) ? *known : Unit{word, word};
}

// A name may be missing or repeated. The column's number then tells the metrics apart.
MetricId add_metric(std::string_view given_name, std::string_view unit, ProfileBuilder& profile,
                    StringTable& names) {
  std::string name(given_name.empty() ? "value" : given_name);
  while (names.find(name)) name += fmt::format("#{}", profile.profile().metrics.size() + 1);
  names.intern(name);
  return profile.metric(name, unit);
}

// The period belongs to the metric of its name, or else to those of its unit.
void set_periods(const Document& document, const Columns& columns, ProfileBuilder& profile) {
  const Header& header = document.header();
  const std::string_view event = document.text(header.period_type.name);
  const Unit unit = unit_of(document, header.period_type);
  const std::optional<Weight> period = Weight(header.period).times(unit.scale);
  if (header.period <= 0 || !period) return;

  const std::optional<MetricId> named = profile.profile().find_metric(event);
  for (const MetricId id : columns.metrics) {
    if (named.value_or(id) != id || profile.profile().metrics[id].unit != unit.base) continue;
    profile.set_period(id, *period);
    if (!named) profile.set_event(id, event);
  }
}

// With more than one other metric, the file does not say which of them was sampled.
void link_sample_count(const Columns& columns, ProfileBuilder& profile) {
  const std::optional<MetricId> count = profile.profile().find_metric(units::kSamples);
  if (!count || profile.profile().metrics[*count].unit != units::kSamples) return;
  for (const MetricId id : columns.metrics) {
    if (id == *count || columns.metrics.size() == 2) profile.set_sample_count(id, *count);
  }
}

}  // namespace

Columns define_metrics(const Document& document, ProfileBuilder& profile) {
  Columns columns;
  StringTable names;
  for (const ValueTypeMessage& type : document.header().sample_types) {
    const Unit unit = unit_of(document, type);
    columns.metrics.push_back(add_metric(document.text(type.name), unit.base, profile, names));
    columns.scales.push_back(unit.scale);
  }
  if (columns.metrics.empty()) return columns;

  const std::string_view wanted = document.text(document.header().default_sample_type);
  const auto chosen = wanted.empty() ? std::nullopt : profile.profile().find_metric(wanted);
  profile.set_default_metric(chosen.value_or(columns.metrics.back()));
  link_sample_count(columns, profile);
  set_periods(document, columns, profile);
  return columns;
}

std::string_view unit_in_file(const Metric& metric) {
  if (metric.unit == units::kNanoseconds) return "nanoseconds";
  if (metric.unit == units::kSamples && metric.name == units::kSamples) return units::kCount;
  return metric.unit;
}

}  // namespace flamekit::pprof
