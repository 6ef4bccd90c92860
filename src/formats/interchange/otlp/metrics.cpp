#include "formats/interchange/otlp/metrics.h"

#include <fmt/format.h>

#include "formats/shared/tables/value_unit.h"

namespace flamekit::otlp {
namespace {

struct Period {
  Period(const ProfileMessage& profile, const Tables& tables)
      : event(tables.text(profile.period_type.type)) {
    const ValueUnit found = read_value_unit(event, tables.text(profile.period_type.unit));
    unit = found.base;
    if (profile.period < 0 || __builtin_mul_overflow(profile.period, found.scale, &length))
      length = 0;
  }

  std::string_view event;
  std::string_view unit;
  int64_t length = 0;
};

bool are_alike(const SampleMessage& a, const SampleMessage& b) {
  return a.stack == b.stack && a.link == b.link && a.attributes == b.attributes &&
         a.times == b.times && a.observations() == b.observations();
}

bool can_join(const Columns& columns, const Column& next) {
  const ProfileMessage& first = *columns.front().profile;
  return std::ranges::count(columns, next.metric, &Column::metric) == 0 &&
         first.attributes == next.profile->attributes &&
         std::ranges::equal(first.samples, next.profile->samples, are_alike);
}

}  // namespace

std::vector<Columns> MetricReader::tables_in(const ScopeProfiles& scope, const Tables& tables) {
  std::vector<Columns> joined;
  StringTable types;
  for (const ProfileMessage& message : scope.profiles) {
    types.intern(tables.text(message.sample_type.type));
    const Column column = column_of(message, tables);
    if (joined.empty() || !can_join(joined.back(), column)) joined.emplace_back();
    joined.back().push_back(column);
  }
  for (Columns& columns : joined) explain_counts(columns, types, tables);
  return joined;
}

Column MetricReader::column_of(const ProfileMessage& message, const Tables& tables) {
  const std::string_view type = tables.text(message.sample_type.type);
  const ValueUnit unit = read_value_unit(type, tables.text(message.sample_type.unit));
  const Period period(message, tables);

  // Where the names are cut off, the index still keeps one type from being added to another.
  std::string name(type);
  if (name.empty()) name = fmt::format("value#{}", message.sample_type.type);
  if (name == units::kSamples && !period.event.empty() && period.event != name) {
    if (counted_event_.empty()) counted_event_ = period.event;
    if (counted_event_ != period.event) name = fmt::format("{}/samples", period.event);
  }
  const MetricId id = metric(name, unit.base);
  if (period.unit == unit.base && !period.event.empty()) {
    profile_.set_period(id, Weight(period.length));
    if (period.event != name) profile_.set_event(id, period.event);
  }
  return {id, &message, unit.scale};
}

// Two services may use one name for different things.
MetricId MetricReader::metric(std::string name, std::string_view unit) {
  const Profile& known = profile_.profile();
  const std::optional<MetricId> namesake = known.find_metric(name);
  if (namesake && known.metrics[*namesake].name == name && known.metrics[*namesake].unit != unit)
    name += fmt::format("#{}", unit);
  return profile_.metric(name, unit);
}

// A count's period type says what it counts. The eBPF profiler writes no profile of that, and
// leaves the weight to the period.
void MetricReader::explain_counts(Columns& columns, const StringTable& types_in_scope,
                                  const Tables& tables) {
  const auto& metrics = profile_.profile().metrics;
  for (size_t i = 0, given = columns.size(); i < given; ++i) {
    const Column count = columns[i];
    if (metrics[count.metric].unit != units::kSamples) continue;
    profile_.set_sample_count(count.metric, count.metric);
    const Period period(*count.profile, tables);
    if (period.event.empty() || period.event == metrics[count.metric].name) continue;

    const auto weight = std::ranges::find_if(columns, [&](const Column& other) {
      const Metric& candidate = metrics[other.metric];
      return other.metric != count.metric &&
             (candidate.name == period.event || candidate.event == period.event);
    });
    if (weight != columns.end()) {
      profile_.set_sample_count(weight->metric, count.metric);
    } else if (period.length > 0 && !types_in_scope.find(period.event)) {
      const MetricId implied = metric(std::string(period.event), period.unit);
      profile_.set_period(implied, Weight(period.length));
      profile_.set_sample_count(implied, count.metric);
      columns.push_back({implied, count.profile, period.length});
    } else {
      profile_.set_event(count.metric, period.event);
    }
  }
}

}  // namespace flamekit::otlp
