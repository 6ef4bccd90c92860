#include "formats/interchange/firefox/sample_reader.h"

#include "formats/interchange/firefox/layout.h"
#include "formats/interchange/firefox/rows.h"

namespace flamekit::firefox {
namespace {

constexpr Reason kWrongInterval{
    Severity::note, "firefox-wrong-interval",
    "samples came faster than the profile's stated interval, so the metric 'time' is too high",
    "go by the metric 'samples'"};

// Turns the numbers of a table of samples into the weights of its metrics.
class SampleWeigher {
 public:
  SampleWeigher(const JsonObject& samples, const Process& process, ProfileBuilder& profile)
      : process_(process), has_weights_(has_column(samples, "weight")) {
    add_main_metrics(samples["weightType"].text(), profile);
    if (!process.cpu_unit.empty() && has_column(samples, "threadCPUDelta")) {
      const std::optional<int> shift = nanosecond_shift(process.cpu_unit);
      cpu_shift_ = shift.value_or(0);
      metrics_.push_back(shift ? profile.metric("cpu-time", units::kNanoseconds)
                               : profile.metric(units::kCycles, units::kCycles));
    }
  }

  const std::vector<MetricId>& metrics() const { return metrics_; }

  // Time that is only worked out from the interval is less certain than the count.
  MetricId shown_metric() const { return metrics_[estimates_time() ? 1 : 0]; }

  // samply states 1 ms for events that are not timed. The last sample may last past `range`.
  bool overstates(TimeRange range) const {
    const Weight elapsed = Weight(range.last) - Weight(range.first);
    return estimates_time() && time_before_last_.to_double() > 1.5 * elapsed.to_double();
  }

  // One for each metric.
  const std::vector<Weight>& weigh(JsonValue weight_cell, JsonValue cpu_cell) {
    Weight weight = has_weights_ ? weight_cell.decimal(shift_) : Weight(1);
    // Other programs' digits past the nanosecond are only the noise of a double.
    if (shift_ > 0 && !process_.provenance) weight = weight.rounded();
    if (!weights_.empty()) time_before_last_ += weights_.front();
    weights_.clear();
    if (counts_intervals_) weights_.push_back(duration_of(weight, weight_cell));
    weights_.push_back(weight);
    if (cpu_shift_) weights_.push_back(cpu_cell ? cpu_cell.decimal(*cpu_shift_) : Weight());
    return weights_;
  }

 private:
  bool estimates_time() const { return counts_intervals_ && !process_.provenance; }

  void add_main_metrics(std::string_view weight_type, ProfileBuilder& profile) {
    std::string_view name = "time";
    std::string_view unit = units::kNanoseconds;
    if (weight_type == "tracing-ms") {
      shift_ = kMillisecondShift;
    } else if (weight_type == "bytes") {
      name = unit = units::kBytes;
    } else if (process_.interval <= Weight()) {
      name = unit = units::kSamples;
    }
    if (process_.provenance) {
      name = process_.provenance->metric;
      unit = process_.provenance->unit;
    }
    const MetricId main = metrics_.emplace_back(profile.metric(name, unit));
    counts_intervals_ = unit == units::kNanoseconds && shift_ == 0;
    if (!counts_intervals_) return;
    metrics_.push_back(profile.metric(units::kSamples, units::kSamples));
    profile.set_sample_count(main, metrics_.back());
    profile.set_period(main, process_.interval);
  }

  Weight duration_of(Weight count, JsonValue cell) const {
    const std::optional<int64_t> interval = process_.interval.to_integer();
    const std::optional<Weight> duration = interval ? count.times(*interval) : std::nullopt;
    if (!duration) cell.fail("a sample lasts too long");
    return *duration;
  }

  const Process& process_;
  bool has_weights_;
  int shift_ = 0;
  bool counts_intervals_ = false;
  std::optional<int> cpu_shift_;
  std::vector<MetricId> metrics_;
  std::vector<Weight> weights_;
  Weight time_before_last_;
};

void read_allocation_table(const Thread& thread, std::string_view key, Heap heap,
                           ReadContext& context) {
  ProfileBuilder& profile = context.profile;
  // The sizes were once called durations.
  const auto add = [&](JsonValue stack, JsonValue time, JsonValue weight, JsonValue duration) {
    const Sample sample{stack_at(thread.stacks, stack), thread.track, thread.process.time(time)};
    const Weight amount = (weight ? weight : duration).decimal();
    if (!thread.process.is_vernier) return add_allocation(heap, sample, amount, profile);
    // Vernier counts the objects that it sampled, and does not know their sizes.
    profile.add(profile.table({profile.metric("sampled-objects", "objects")}), sample, amount);
  };
  salvage_rows(JsonObject(thread.json[key]), {"stack", "time", "weight", "duration"},
               context.diagnostics, add);
}

// Old counters have their samples in a group, or in a list of groups of which the first counts.
JsonValue samples_of_counter(const JsonObject& counter) {
  if (counter["samples"]) return counter["samples"];
  const JsonValue group =
      counter["sampleGroups"] ? counter["sampleGroups"] : counter["sample_groups"];
  if (!group.is(JsonType::array)) return JsonObject(group)["samples"];
  JsonElements groups(group);
  return JsonObject(groups.next().value_or(JsonValue()).lasting())["samples"];
}

std::string_view unit_of_category(std::string_view category) {
  if (category == "Memory" || category == "Bandwidth") return units::kBytes;
  return category == "power" ? "pWh" : "";
}

}  // namespace

void extend(std::optional<TimeRange>& range, Nanoseconds time) {
  const TimeRange before = range.value_or(TimeRange{time, time});
  range = {std::min(before.first, time), std::max(before.last, time)};
}

SamplesRead read_samples(const Thread& thread, ReadContext& context) {
  ProfileBuilder& profile = context.profile;
  const JsonObject samples(thread.json["samples"]);
  std::optional<SampleWeigher> weigher;  // a thread without samples adds no metrics
  TableId table{};
  RowClock clock(thread.process.origin);
  std::optional<TimeRange> range;
  const auto add = [&](JsonValue stack, JsonValue time, JsonValue delta, JsonValue weight,
                       JsonValue cpu) {
    if (!weigher)
      table = profile.table(weigher.emplace(samples, thread.process, profile).metrics());
    // The time comes first, as the next row may count from it.
    Sample sample{.track = thread.track};
    if (thread.process.is_timed) extend(range, sample.time = clock.time(time, delta));
    sample.stack = stack_at(thread.stacks, stack);
    const std::vector<Weight>& weights = weigher->weigh(weight, cpu);
    const bool only_marks_a_gap = !stack && std::ranges::all_of(weights, &Weight::is_zero);
    if (!only_marks_a_gap) profile.add(table, sample, weights);
  };
  salvage_rows(samples, {"stack", "time", "timeDeltas", "weight", "threadCPUDelta"},
               context.diagnostics, add);
  if (!weigher) return {};
  if (range && weigher->overstates(*range)) context.diagnostics.report(kWrongInterval);
  return {weigher->shown_metric(), range};
}

void read_samples_of_cpu(const Thread& thread, ReadContext& context) {
  ProfileBuilder& profile = context.profile;
  const TableId table = profile.table({profile.metric("samples-by-cpu", units::kSamples)});
  RowClock clock(thread.process.origin);
  const auto add = [&](JsonValue stack, JsonValue time, JsonValue delta, JsonValue weight) {
    const Nanoseconds now = clock.time(time, delta);
    profile.add(table, {stack_at(thread.stacks, stack), thread.track, now},
                weight ? weight.decimal() : Weight(1));
  };
  salvage_rows(JsonObject(thread.json["samples"]), {"stack", "time", "timeDeltas", "weight"},
               context.diagnostics, add);
}

void add_allocation(Heap heap, const Sample& sample, Weight size, ProfileBuilder& profile) {
  const std::string_view native = size.is_negative() ? "native-freed" : "native-allocated";
  const MetricId metric =
      profile.metric(heap == Heap::script ? "js-allocated" : native, units::kBytes);
  profile.add(profile.table({metric}), sample, size.magnitude());
}

void read_allocations(const Thread& thread, ReadContext& context) {
  read_allocation_table(thread, "jsAllocations", Heap::script, context);
  read_allocation_table(thread, "nativeAllocations", Heap::native, context);
}

// Each count is a change since the one before. For memory, their sum is what matters.
void read_counter(const JsonObject& counter, const Process& process, TrackId track,
                  ReadContext& context) {
  ProfileBuilder& profile = context.profile;
  const std::string category = counter["category"].text();
  const JsonObject display(counter["display"]);
  const bool accumulates =
      counter["display"] ? display["graphType"].text() == "line-accumulated" : category == "Memory";
  const std::string unit = accumulates && display["unit"] ? display["unit"].text()
                                                          : std::string(unit_of_category(category));
  const CounterId id =
      profile.counter({track, counter["name"].text(), counter["series"].text(), unit});
  RowClock clock(process.origin);
  Weight value;
  const auto add = [&](JsonValue count, JsonValue time, JsonValue delta) {
    const Nanoseconds now = clock.time(time, delta);
    const Weight next = (accumulates ? value : Weight()) + (count ? count.decimal() : Weight());
    if (next.magnitude() > Weight::limit()) count.fail("a counter grows too large");
    value = next;
    profile.add({id, now, value});
  };
  salvage_rows(JsonObject(samples_of_counter(counter)), {"count", "time", "timeDeltas"},
               context.diagnostics, add);
}

}  // namespace flamekit::firefox
