#include "formats/traces/perfetto/samples.h"

#include <utility>

#include "formats/traces/perfetto/fields.h"
#include "sampling/event_metrics.h"

namespace flamekit::perfetto {
namespace {

constexpr Reason kDroppedSamples{Severity::warning, "perf-lost-samples",
                                 "the profiler lost samples while recording",
                                 "record with more ring_buffer_pages or at a lower frequency"};
constexpr Reason kStoppedEarly{Severity::warning, "profiler-stopped",
                               "the profiler reached its memory limit, and stopped early",
                               "record with a higher max_daemon_memory_kb"};

constexpr uint64_t kGuardrail = 1;   // a reason to stop
constexpr uint64_t kOutOfScope = 4;  // a reason to skip a sample that is no loss

}  // namespace

void Samples::read_perf_sample(Message sample, Nanoseconds time, SequenceId id,
                               Sequence& sequence) {
  if (const uint64_t lost = sample.integer(perf_sample::kRecordsLost)) {
    return context_.diagnostics.report(kDroppedSamples, {}, {}, lost);
  }
  if (sample.message(perf_sample::kProducerEvent).integer(producer_event::kStopReason) ==
      kGuardrail) {
    return context_.diagnostics.report(kStoppedEarly);
  }
  const std::optional<Field> pid = sample.find(perf_sample::kPid);
  if (!pid) return;  // the profiler's word on its own state

  const Timebase& base = sequence.defaults.timebase;
  uint64_t period = base.period;
  if (period == 0) {
    // The count runs on for each CPU, through the samples that were skipped too.
    const Count now{sample.integer(perf_sample::kCount), losses_[id]};
    const Count last = std::exchange(last_counts_[{id, sample.integer(perf_sample::kCpu)}], now);
    if (last.losses == now.losses) {
      period = now.value >= last.value ? now.value - last.value : now.value;
    }
  }
  if (const auto skip = sample.find(perf_sample::kSkipReason)) {
    return skip->value == kOutOfScope ? unread_.add("samples outside the recording's scope")
                                      : context_.diagnostics.report(kDroppedSamples);
  }
  if (sample.find(perf_sample::kFollowerCount)) unread_.add("follower counts");
  samples_.push_back(
      {callstacks_.recorded(sample.integer(perf_sample::kCallstack), sequence),
       threads_.thread(pid->signed_value(), sample.signed_integer(perf_sample::kTid)), time, period,
       events_.intern(base.event)});
}

void Samples::read_streaming_profile(Message profile, const Clocks& clocks, Sequence& sequence) {
  const std::vector<uint64_t> stacks = profile.integers(streaming_profile::kCallstack);
  const std::vector<uint64_t> deltas = profile.integers(streaming_profile::kDeltaMicroseconds);
  if (stacks.size() != deltas.size()) throw Damage(0, "samples and their times differ in number");
  for (size_t i = 0; i < stacks.size(); ++i) {
    const Nanoseconds time =
        clocks.from_monotonic(sequence.advance_by_microseconds(static_cast<int64_t>(deltas[i])));
    samples_.push_back({callstacks_.recorded(stacks[i], sequence),
                        threads_.thread(sequence.thread.pid, sequence.thread.tid), time, 0,
                        StringId{}});
  }
}

void Samples::finish() {
  if (samples_.empty()) return;
  ProfileBuilder& profile = context_.profile;
  const auto first_metric = id_at<MetricId>(profile.profile().metrics.size());
  const IdVector<StackId, StackId> stacks = callstacks_.name_all();
  sampling::EventMetrics perf(context_.profile, context_.options.sampling());
  for (const Recorded& sample : samples_) {
    const bool has_period = sample.event != StringId{} || sample.period != 0;
    perf.add_sample(events_[sample.event], {stacks[sample.stack], sample.track, sample.time},
                    has_period ? Weight::from_digits(sample.period, 0) : std::nullopt);
  }
  if (index_of(first_metric) < profile.profile().metrics.size()) {
    profile.set_default_metric(first_metric);
  }
}

}  // namespace flamekit::perfetto
