#include "sampling/perf/losses.h"

#include <fmt/format.h>

#include "sampling/event_metrics.h"

namespace flamekit::sampling {
namespace {

constexpr Reason kThrottled{
    Severity::warning, "perf-throttled",
    "the kernel throttled the sampling, so the busiest stretches are under-counted",
    "record at a lower frequency (-F), or with a longer period (perf record -c)"};
constexpr Reason kTraceGaps{Severity::warning, "perf-trace-gaps",
                            "the hardware trace was truncated or has gaps",
                            "give perf a larger buffer for it (-m ,64M), or trace less"};
constexpr Reason kUnfinishedMaps{
    Severity::warning, "perf-map-timeout",
    "perf gave up listing a process's mappings, so some of its frames may have no names",
    "give it longer: perf record --proc-map-timeout 5000"};

bool has_trace_gap(ByteReader body) {
  enum Flag : uint8_t { truncated = 1, partial = 4, collision = 8 };
  body.bytes(16);  // where the data lies
  return (body.read<uint64_t>() & (truncated | partial | collision)) != 0;
}

}  // namespace

void Losses::add(const RecordHeader& header, ByteReader body) {
  constexpr uint16_t kTimedOut = 1 << 12;
  constexpr uint16_t kDroppedByFilter = 1 << 15;
  switch (header.type) {
    case RecordType::lost:
      body.bytes(8);  // the event's id
      told_by_buffers_ += body.read<uint64_t>();
      return;
    case RecordType::lost_samples:
      if ((header.misc & kDroppedByFilter) == 0) add_final_count(body.read<uint64_t>());
      return;
    case RecordType::throttle: ++throttlings_; return;
    case RecordType::hardware_trace_data:
      if (has_trace_gap(body)) ++trace_gaps_;
      return;
    case RecordType::hardware_trace_error: ++trace_gaps_; return;
    case RecordType::map:
    case RecordType::map_with_identity:
      if ((header.misc & kTimedOut) != 0) ++unfinished_maps_;
      return;
    default: return;
  }
}

void Losses::report(uint64_t kept_samples, bool has_switches, Diagnostics& diagnostics) const {
  // No frequency says how often threads switch.
  constexpr Reason kLostSwitches{
      kLostSamples.severity, kLostSamples.code, kLostSamples.what,
      "copy less of each stack, with flamekit record --stack-bytes 4096, "
      "or give perf a larger buffer (-m 1024)"};
  if (samples() > 0) {
    diagnostics.report(has_switches ? kLostSwitches : kLostSamples, {},
                       describe_lost_samples(samples(), kept_samples));
  }
  if (throttlings_ > 0) diagnostics.report(kThrottled, {}, {}, throttlings_);
  if (trace_gaps_ > 0) diagnostics.report(kTraceGaps, {}, {}, trace_gaps_);
  if (unfinished_maps_ > 0) diagnostics.report(kUnfinishedMaps, {}, {}, unfinished_maps_);
}

std::string describe_lost_samples(uint64_t lost, uint64_t kept) {
  const auto count = [](double samples) { return group_digits(Weight::from_double(samples)); };
  const auto amount = static_cast<double>(lost);
  return fmt::format("{} of {}", count(amount), count(amount + static_cast<double>(kept)));
}

}  // namespace flamekit::sampling
