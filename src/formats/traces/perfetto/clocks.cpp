#include "formats/traces/perfetto/clocks.h"

#include <algorithm>
#include <vector>

#include "base/damage.h"
#include "formats/traces/perfetto/fields.h"

namespace flamekit::perfetto {
namespace {

constexpr ClockId kBootClock = 6;

bool belongs_to_sequence(ClockId id) { return id >= 64 && id < 128; }

[[noreturn]] void refuse_time() { throw Damage(0, "a time lies past 2^63 ns"); }

Nanoseconds scaled(uint64_t count, uint64_t unit) {
  Nanoseconds time = 0;
  if (__builtin_mul_overflow(count, unit, &time)) refuse_time();
  return time;
}

}  // namespace

Nanoseconds add_times(Int128 a, Int128 b) {
  const Int128 sum = a + b;
  if (sum <= INT64_MIN || sum > INT64_MAX) refuse_time();
  return static_cast<Nanoseconds>(sum);
}

Clocks::Key Clocks::key_of(ClockId id, SequenceId sequence) {
  return {id, belongs_to_sequence(id) ? sequence : 0};
}

Nanoseconds Clocks::Clock::trace_time(Nanoseconds reading) const {
  if (trace_times.empty()) return reading;
  auto snapshot = trace_times.upper_bound(reading);
  if (snapshot != trace_times.begin()) --snapshot;
  return add_times(snapshot->second, Int128{reading} - snapshot->first);
}

void Clocks::read_snapshot(Message snapshot, SequenceId sequence) {
  if (!trace_clock_) {
    const ClockId named = snapshot.integer(clock_snapshot::kTraceClock);
    trace_clock_ = named != 0 ? named : kBootClock;
  }
  std::vector<std::pair<ClockId, Clock*>> read;
  for (const Field& field : snapshot) {
    if (field.number != clock_snapshot::kClock) continue;
    const Message reading(field);
    const ClockId id = reading.integer(clock_reading::kId);
    Clock& clock = clocks_[key_of(id, sequence)];
    clock.unit = std::max<uint64_t>(1, reading.integer(clock_reading::kUnitMultiplier));
    clock.is_incremental = reading.integer(clock_reading::kIsIncremental) != 0;
    clock.last_reading = scaled(reading.integer(clock_reading::kTimestamp), clock.unit);
    read.emplace_back(id, &clock);
  }
  if (read.empty()) return;

  // The moment is told by the clock that is best known. If none is, one stands in for the trace's.
  const auto doubt = [&](const std::pair<ClockId, Clock*>& entry) {
    const auto [id, clock] = entry;
    return std::tuple(id != trace_clock_, belongs_to_sequence(id), clock->trace_times.empty());
  };
  const auto [anchor_id, anchor] = *std::ranges::min_element(read, {}, doubt);
  const Nanoseconds moment = anchor->trace_time(anchor->last_reading);
  for (const auto& [id, clock] : read) {
    if (id != trace_clock_) clock->trace_times[clock->last_reading] = moment;
  }
}

std::optional<Nanoseconds> Clocks::convert(ClockId id, SequenceId sequence, uint64_t timestamp) {
  const auto found = clocks_.find(key_of(id, sequence));
  if (found == clocks_.end()) {
    return belongs_to_sequence(id) ? std::nullopt : std::optional(scaled(timestamp, 1));
  }
  Clock& clock = found->second;
  clock.last_reading =
      add_times(clock.is_incremental ? clock.last_reading : 0, scaled(timestamp, clock.unit));
  return clock.trace_time(clock.last_reading);
}

Nanoseconds Clocks::from_monotonic(Nanoseconds reading) const {
  const auto found = clocks_.find(key_of(kMonotonicClock, 0));
  return found == clocks_.end() ? reading : found->second.trace_time(reading);
}

}  // namespace flamekit::perfetto
