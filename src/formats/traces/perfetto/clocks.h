// Brings timestamps to the trace's own clock. A snapshot reads several clocks at one moment, and a
// timestamp goes by the last snapshot before it.
#pragma once

#include <map>
#include <optional>

#include "formats/traces/perfetto/fields.h"
#include "model/units.h"

namespace flamekit::perfetto {

using ClockId = uint64_t;
using SequenceId = uint64_t;

inline constexpr ClockId kTraceClock = 0;  // whichever that is
inline constexpr ClockId kMonotonicClock = 3;

// These throw Damage past 2^63 ns.
Nanoseconds add_times(Int128 a, Int128 b);
inline Nanoseconds from_microseconds(int64_t count) { return add_times(Int128{count} * 1000, 0); }

class Clocks {
 public:
  void read_snapshot(Message snapshot, SequenceId sequence);

  // Empty for a sequence's own clock that no snapshot has defined. A clock may count from its last
  // timestamp, so every packet's has to pass through here, once.
  std::optional<Nanoseconds> convert(ClockId id, SequenceId sequence, uint64_t timestamp);

  Nanoseconds from_monotonic(Nanoseconds reading) const;

 private:
  struct Clock {
    uint64_t unit = 1;  // in nanoseconds
    bool is_incremental = false;
    Nanoseconds last_reading = 0;
    std::map<Nanoseconds, Nanoseconds> trace_times;  // by reading

    Nanoseconds trace_time(Nanoseconds reading) const;
  };

  using Key = std::pair<ClockId, SequenceId>;
  static Key key_of(ClockId id, SequenceId sequence);

  std::optional<ClockId> trace_clock_;
  std::map<Key, Clock> clocks_;
};

}  // namespace flamekit::perfetto
