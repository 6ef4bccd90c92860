#include "formats/writer.h"

#include <fmt/format.h>

#include "base/error.h"

namespace flamekit {
namespace {

constexpr Reason kWeightsBecameTime{Severity::note, "weights-as-intervals",
                                    "a timeline measures time", "pprof and .flame keep any weight"};

}  // namespace

void WriteContext::wrote_all_metrics() {
  for (const MetricId id : ids_of(profile.metrics)) written_metrics.insert(id);
}

Timeline WriteContext::timeline(size_t most_spans_of_samples) {
  Timeline made = make_timeline(profile, metric, most_spans_of_samples);
  written_metrics.insert(made.metrics.begin(), made.metrics.end());
  lost = lost + made.lost;

  const Metric& shown = profile.metrics[metric];
  if (made.source == Timeline::Source::synthetic) {
    const std::string scale =
        shown.unit == units::kNanoseconds
            ? ""
            : fmt::format(", and 1 ns stands for {}", format_quantity(Weight(1), shown.unit));
    diagnostics.report(kSyntheticTimes, {}, "stacks are laid out heaviest first" + scale);
  } else if (made.source == Timeline::Source::timed_counts) {
    diagnostics.report(
        kWeightsBecameTime, {},
        fmt::format("each sample lasts for the usual interval, in place of its {}", shown.name));
  }
  return made;
}

int64_t as_integer(Weight weight) {
  const std::optional<int64_t> number = weight.to_integer();
  if (!number) {
    throw Error(
        fmt::format("a weight of {} does not fit in this format's 64 bits; write folded "
                    "stacks or .flame instead",
                    weight.to_string()));
  }
  return *number;
}

}  // namespace flamekit
