#include "formats/interchange/pprof/metrics.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/shared/tables/value_unit.h"

namespace flamekit::pprof {
namespace {

ValueUnit unit_of(const Document& document, const ValueTypeMessage& type) {
  return read_value_unit(document.text(type.name), document.text(type.unit));
}

// A name may be missing or repeated. The column's number then tells the metrics apart.
MetricId add_metric(std::string_view given_name, std::string_view unit, ProfileBuilder& profile,
                    StringTable& names) {
  std::string name(given_name.empty() ? "value" : given_name);
  while (names.find(name)) name += fmt::format("#{}", profile.profile().metrics.size() + 1);
  names.intern(name);
  return profile.metric(name, unit);
}

// The period belongs to the metric of its name, or else to those of its unit. Returns the first.
std::optional<MetricId> set_periods(const Document& document, const Columns& columns,
                                    ProfileBuilder& profile) {
  const Header& header = document.header();
  const std::string_view event = document.text(header.period_type.name);
  const ValueUnit unit = unit_of(document, header.period_type);
  const Weight period = Weight(header.period).times(unit.scale).value_or(Weight());
  const std::optional<MetricId> named =
      event.empty() ? std::nullopt : profile.profile().find_metric(event);
  if (period <= Weight()) return named;

  std::optional<MetricId> first;
  for (const MetricId id : columns.metrics) {
    if (named.value_or(id) != id || profile.profile().metrics[id].unit != unit.base) continue;
    profile.set_period(id, period);
    if (!named) profile.set_event(id, event);
    first = first.value_or(id);
  }
  return first;
}

// `samples` counts what has the period, or else the only other metric. A further event has its
// own count, `EVENT/samples`.
void link_sample_counts(const Columns& columns, std::optional<MetricId> sampled,
                        ProfileBuilder& profile) {
  for (const MetricId count : columns.metrics) {
    const Metric& metric = profile.profile().metrics[count];
    std::string_view name = metric.name;
    if (metric.unit != units::kSamples) continue;
    std::optional<MetricId> weight;
    if (take_suffix(name, "/samples")) {
      weight = profile.profile().find_metric(name);
    } else if (name == units::kSamples) {
      const bool has_one_other = columns.metrics.size() == 2;
      weight = sampled || !has_one_other ? sampled
                                         : columns.metrics[count == columns.metrics[0] ? 1 : 0];
    } else {
      continue;
    }
    profile.set_sample_count(count, count);
    if (weight) profile.set_sample_count(*weight, count);
  }
}

// Parca's agent writes only counts, and leaves their weight to the period.
void add_implied_weight(const Document& document, Columns& columns, ProfileBuilder& profile) {
  const Header& header = document.header();
  const std::string_view event = document.text(header.period_type.name);
  const ValueUnit unit = unit_of(document, header.period_type);
  const bool has_only_count = columns.metrics.size() == 1 &&
                              profile.profile().metrics[columns.metrics[0]].unit == units::kSamples;
  int64_t period = 0;
  if (!has_only_count || event.empty() || profile.profile().find_metric(event) ||
      header.period <= 0 || __builtin_mul_overflow(header.period, unit.scale, &period)) {
    return;
  }
  columns.metrics.push_back(profile.metric(event, unit.base));
  columns.scales.push_back(period);
}

}  // namespace

Columns define_metrics(const Document& document, ProfileBuilder& profile) {
  Columns columns;
  StringTable names;
  for (const ValueTypeMessage& type : document.header().sample_types) {
    const ValueUnit unit = unit_of(document, type);
    columns.metrics.push_back(add_metric(document.text(type.name), unit.base, profile, names));
    columns.scales.push_back(unit.scale);
  }
  if (columns.metrics.empty()) return columns;

  const std::string_view wanted = document.text(document.header().default_sample_type);
  const auto chosen = wanted.empty() ? std::nullopt : profile.profile().find_metric(wanted);
  profile.set_default_metric(chosen.value_or(columns.metrics.back()));
  columns.values = columns.metrics.size();
  add_implied_weight(document, columns, profile);
  const std::optional<MetricId> sampled = set_periods(document, columns, profile);
  link_sample_counts(columns, sampled, profile);
  // A count with no weight beside it may still say what it counts.
  const std::string_view event = document.text(document.header().period_type.name);
  if (const auto count = profile.profile().find_metric(units::kSamples); count && !sampled)
    profile.set_event(*count, event);
  return columns;
}

}  // namespace flamekit::pprof
