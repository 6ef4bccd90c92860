#include "formats/runtimes/jfr/metrics.h"

#include "base/text.h"

namespace flamekit::jfr {
namespace {

using Measure = EventKind::Measure;

constexpr std::string_view kWallSamples = "wall/samples";
constexpr std::string_view kAlloc = "alloc";
constexpr std::string_view kTlabAlloc = "alloc-tlab";

// In the order in which their metrics are preferred as the default.
constexpr EventKind kEventKinds[] = {
    {"jdk.ExecutionSample", Measure::cpu_sample, units::kSamples},
    {"profiler.WallClockSample", Measure::wall_sample, "wall", "samples"},
    {"jdk.ObjectAllocationSample", Measure::bytes, kAlloc, "weight", "objectClass"},
    {"jdk.ObjectAllocationInNewTLAB", Measure::bytes, kTlabAlloc, "tlabSize", "objectClass"},
    {"jdk.ObjectAllocationOutsideTLAB", Measure::bytes, kTlabAlloc, "allocationSize",
     "objectClass"},
    {"jdk.JavaMonitorEnter", Measure::duration, "lock", "duration", "monitorClass"},
    {"jdk.NativeMethodSample", Measure::count, "native"},
    {"jdk.ThreadPark", Measure::duration, "park", "duration", "parkedClass"},
    {"jdk.JavaMonitorWait", Measure::duration, "wait", "duration", "monitorClass"},
    {"jdk.ThreadSleep", Measure::duration, "sleep", "duration"},
};

}  // namespace

const EventKind* find_event_kind(std::string_view type) {
  const EventKind* const found = std::ranges::find(kEventKinds, type, &EventKind::type);
  return found == std::end(kEventKinds) ? nullptr : found;
}

void Metrics::add(const Chunk& chunk, const EventKind& kind, const Value& event,
                  const Sample& sample) {
  switch (kind.measure) {
    case Measure::cpu_sample:
      if (settings_.samples_only_wall_time() ||
          (settings_.samples_wall_time_too() && event["state"].text() != "STATE_DEFAULT")) {
        return add_wall_samples(event, sample, 1);
      }
      return add_samples(kind.metric, "cpu", settings_.cpu_interval(), sample, 1);
    case Measure::wall_sample:
      return add_wall_samples(event, sample, event[kind.weight_field].integer());
    case Measure::count: return add_amount(kind.metric, units::kSamples, sample, 1);
    case Measure::bytes:
      // Either kind of event accounts for all that was allocated, so the two are never added up.
      return add_amount(settings_.has_allocation_samples() ? kind.metric : kAlloc, units::kBytes,
                        sample, event[kind.weight_field].integer());
    case Measure::duration:
      return add_amount(kind.metric, units::kNanoseconds, sample,
                        chunk.duration(event[kind.weight_field]));
  }
}

void Metrics::add_wall_samples(const Value& event, Sample sample, int64_t count) {
  const std::string state = to_lower(event["state"].text());
  if (std::string_view word = state; take_prefix(word, "state_")) {
    sample.tags = profile_.tag(kNoTags, {.name = "state", .value = word});
  }
  add_samples(settings_.samples_only_wall_time() ? units::kSamples : kWallSamples, "wall",
              settings_.wall_interval(), sample, count);
}

void Metrics::add_samples(std::string_view counted, std::string_view timed, Weight interval,
                          const Sample& sample, int64_t count) {
  const std::optional<Weight> time = interval.times(count);
  if (interval.is_zero() || !time) return add_amount(counted, units::kSamples, sample, count);

  const auto [table, is_new] = tables_.try_emplace({counted, timed});
  if (is_new) {
    const MetricId counts = profile_.metric(counted, units::kSamples);
    const MetricId times = profile_.metric(timed, units::kNanoseconds);
    profile_.set_sample_count(times, counts);
    profile_.set_period(times, interval);
    table.value() = profile_.table({counts, times});
  }
  const Weight weights[] = {Weight(count), *time};
  profile_.add(table->second, sample, weights);
}

void Metrics::add_amount(std::string_view metric, std::string_view unit, const Sample& sample,
                         int64_t amount) {
  const auto [table, is_new] = tables_.try_emplace({metric, ""});
  if (is_new) table.value() = profile_.table({profile_.metric(metric, unit)});
  profile_.add(table->second, sample, Weight(amount));
}

void Metrics::choose_default() {
  for (const EventKind& kind : kEventKinds) {
    if (const auto metric = profile_.profile().find_metric(kind.metric)) {
      return profile_.set_default_metric(*metric);
    }
  }
}

}  // namespace flamekit::jfr
