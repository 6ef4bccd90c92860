#include "formats/interchange/firefox/sample_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/sample_times.h"
#include "formats/interchange/firefox/marker_writer.h"
#include "formats/interchange/firefox/stack_writer.h"

namespace flamekit::firefox {
namespace {

struct SampleRow {
  Weight time;
  Weight weight;
  StackId stack = kEmptyStack;
};

// The viewer draws a sample up to the next, so where a known length ends sooner, a weightless
// sample without a stack marks the gap.
std::vector<SampleRow> timed_rows(const std::vector<SeriesSample>& samples, Weight origin) {
  std::vector<SampleRow> rows;
  for (size_t i = 0; i < samples.size(); ++i) {
    const SeriesSample& sample = samples[i];
    rows.push_back({Weight(sample.time) - origin, sample.weight, sample.stack});
    const Weight end = Weight(sample.time) + sample.weight;
    if (sample.is_slice && (i + 1 == samples.size() || end < Weight(samples[i + 1].time))) {
      rows.push_back({end - origin});
    }
  }
  return rows;
}

// Each stack is as wide as its weight.
std::vector<SampleRow> synthetic_rows(const std::vector<SeriesSample>& samples, Nanoseconds step) {
  std::vector<SampleRow> rows;
  Weight now;
  for (const SeriesSample& sample : samples) {
    rows.push_back({now, sample.weight, sample.stack});
    const Weight width = sample.weight.magnitude().times(step).value_or(Weight::limit());
    now = std::min(now + width, Weight::limit());
  }
  if (!rows.empty()) rows.push_back({now});
  return rows;
}

bool is_multiple(Weight weight, Weight factor) {
  return weight.digits(Weight::kPlaces) % factor.digits(Weight::kPlaces) == 0;
}

Weight quotient(Weight weight, Weight divisor) {
  const Int128 whole = weight.digits(Weight::kPlaces) / divisor.digits(Weight::kPlaces);
  return Weight::from_digits(whole, 0).value_or(Weight());
}

// The time that every sample stands for, if there is just one.
std::optional<Nanoseconds> fixed_period(const Profile& profile, MetricId id,
                                        const SampleSeries& series) {
  const Metric& metric = profile.metrics[id];
  if (metric.unit != units::kNanoseconds || !metric.sample_count) return std::nullopt;
  const Weight count = profile.total(*metric.sample_count);
  if (count <= Weight() || !is_multiple(profile.total(id), count)) return std::nullopt;
  const Weight period = quotient(profile.total(id), count);
  if (period <= Weight()) return std::nullopt;
  for (const auto& [track, samples] : series) {
    const auto fits = [&](const SeriesSample& one) { return is_multiple(one.weight, period); };
    if (!std::ranges::all_of(samples, fits)) return std::nullopt;
  }
  return period.to_integer();
}

// The period of the time that `id` counts the samples of, or else what their times show.
Nanoseconds usual_interval(const Profile& profile, MetricId id, const Provenance& provenance) {
  constexpr Nanoseconds kIfUnknown = 1'000'000;
  for (const Metric& metric : profile.metrics) {
    const Nanoseconds period = metric.period.to_integer().value_or(0);
    if (metric.sample_count == id && metric.unit == units::kNanoseconds && period > 0)
      return period;
  }
  for (const SampleTable& table : profile.tables) {
    if (provenance.is_timed && table.column(id) != nullptr)
      return sampling_interval(profile, table);
  }
  return kIfUnknown;
}

bool is_a_small_count(std::string_view unit) {
  return unit == units::kSamples || unit == units::kCount || unit == units::kEvents;
}

}  // namespace

SampleWriter::SampleWriter(WriteContext& context, const Provenance& provenance)
    : context_(context),
      provenance_(provenance),
      series_(provenance.is_timed ? series_in_time_order(context.profile, context.metric)
                                  : series_heaviest_first(context.profile, context.metric)) {
  const std::optional<Nanoseconds> period = fixed_period(context.profile, context.metric, series_);
  counts_intervals_ = period.has_value();
  interval_ = period ? *period : usual_interval(context.profile, context.metric, provenance);
  for (const SampleTable& table : context.profile.tables) {
    if (table.column(context.metric) == nullptr || becomes_markers(table, provenance)) continue;
    if (std::ranges::any_of(table.tags, [](TagSetId id) { return id != kNoTags; })) {
      context.lost.add(Detail::tags);
    }
  }
  if (!provenance.is_timed) report_synthetic_times();
}

void SampleWriter::report_synthetic_times() const {
  const Weight step(synthetic_step());
  context_.diagnostics.report(
      kSyntheticTimes, {},
      provenance_.unit == units::kNanoseconds
          ? "stacks are laid out heaviest first"
          : fmt::format("stacks are laid out heaviest first, and {} stands for {}",
                        format_quantity(step, units::kNanoseconds),
                        format_quantity(Weight(1), provenance_.unit)));
}

Nanoseconds SampleWriter::synthetic_step() const {
  return is_a_small_count(provenance_.unit) ? interval_ : 1;
}

std::string_view SampleWriter::weight_type() const {
  if (provenance_.unit == units::kNanoseconds && !counts_intervals_) return "tracing-ms";
  return provenance_.unit == units::kBytes ? "bytes" : "samples";
}

std::string SampleWriter::weight_text(Weight weight) const {
  if (counts_intervals_) return quotient(weight, Weight(interval_)).to_string();
  if (provenance_.unit != units::kNanoseconds) return weight.to_string();
  std::string text = in_milliseconds(weight);
  if (!weight.is_whole() && Weight::parse(text, kMillisecondShift) != weight) {
    context_.lost.add(Detail::fractions);
  }
  return text;
}

void SampleWriter::write(TrackId track, ColumnWriter& json) const {
  std::vector<SampleRow> rows;
  if (const auto found = series_.find(track); found != series_.end()) {
    rows = provenance_.is_timed ? timed_rows(found->second, provenance_.origin)
                                : synthetic_rows(found->second, synthetic_step());
  }
  json.begin_table("samples", rows.size());
  json.key("weightType").string(weight_type());
  json.column("stack", [&](size_t row) { write_stack_index(rows[row].stack, json); });
  json.column("weight", [&](size_t row) { json.literal(weight_text(rows[row].weight)); });
  json.column("time", [&](size_t row) { json.literal(in_milliseconds(rows[row].time)); });
  json.end_object();
}

}  // namespace flamekit::firefox
