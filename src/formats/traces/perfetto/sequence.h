// What the packets of one writer share until it clears its state: interned values and defaults.
#pragma once

#include <string>
#include <vector>

#include "formats/traces/perfetto/clocks.h"
#include "model/diagnostics.h"
#include "model/profile.h"

namespace flamekit::perfetto {

using TrackUuid = uint64_t;
inline constexpr TrackUuid kNoTrack = 0;

struct Task {
  int64_t pid = kUnknownTaskId;
  int64_t tid = kUnknownTaskId;
};

// The event that drives perf's sampling.
struct Timebase {
  std::string event;
  uint64_t period = 0;  // 0 if it varies
};

class Sequence {
 public:
  struct Defaults {
    ClockId clock = kTraceClock;
    TrackUuid track = kNoTrack;
    std::vector<TrackUuid> extra_tracks;
    std::vector<TrackUuid> extra_real_tracks;
    Timebase timebase;
  };

  explicit Sequence(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {}

  void read_defaults(Message message);
  void read_interned(Message data);

  // Before there were tracks, a sequence described its one thread, and counted time from there.
  void read_thread(Message descriptor);

  // Returns the new reading of the monotonic clock.
  Nanoseconds advance_by_microseconds(int64_t count) {
    return monotonic_time_ = add_times(monotonic_time_, from_microseconds(count));
  }

  // `table` is a field of `interned`. An id that is not defined is reported, and reads as empty.
  Message message(uint32_t table, uint64_t id) const;
  std::string_view text(uint32_t table, uint64_t id) const;

  bool is_whole = false;  // no packet is missing since the state was cleared
  Defaults defaults;
  Task thread;
  HashMap<TrackUuid, Weight> counter_sums;  // of counters that are written as changes
  HashMap<uint64_t, StackId> known_callstacks;
  HashMap<uint64_t, FrameId> known_frames;

 private:
  Diagnostics* diagnostics_;
  Nanoseconds monotonic_time_ = 0;
  HashMap<std::tuple<uint32_t, uint64_t>, std::string> interned_;
};

}  // namespace flamekit::perfetto
