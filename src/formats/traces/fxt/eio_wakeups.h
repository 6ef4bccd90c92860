// Turns eio-trace's wake-ups into flows.
//
// It writes one whenever a domain turns to a fiber, with the domain for the CPU and the fiber's own
// id for the thread. Nothing says what made the fiber ready. So an arrow shows how control passed:
// it leaves the last event of the fiber that ran before, or of the domain if that came later, as
// when it slept. A fiber's first wake-up is its creation, and leaves the fiber that forked it.
#pragma once

#include <string_view>

#include "formats/shared/spans/trace_events.h"
#include "formats/shared/spans/trace_tracks.h"

namespace flamekit::fxt {

// The instant with which a domain starts. Its first argument is the fiber that spawned it.
inline constexpr std::string_view kEioDomainSpawn = "domain-spawn";

class EioWakeups {
 public:
  EioWakeups(TraceTracks& tracks, TraceEvents& events) : tracks_(tracks), events_(events) {}

  // For each thread that is named. This is what tells eio-trace's wake-ups from a kernel's.
  void meet_thread(int64_t pid, int64_t tid, std::string_view name);

  // Returns false if `ring` is no domain of eio-trace's.
  bool wake(uint32_t ring, uint64_t fiber, Nanoseconds time);

  // To follow the instant that says so, on `track`.
  void spawn_domain(int64_t pid, uint64_t parent_fiber, TrackId track, Nanoseconds time);

 private:
  struct Domain {
    int64_t pid = kUnknownTaskId;
    TrackId running = kNo<TrackId>;
    Nanoseconds running_since = kNoTime;
  };

  FlowPointId point_at(TrackId track, Nanoseconds time);
  FlowPointId last_point(TrackId track, Nanoseconds since, Nanoseconds now);
  void add_arrow(std::string_view name, FlowPointId source, TrackId track, Nanoseconds time);

  TraceTracks& tracks_;
  TraceEvents& events_;
  HashMap<uint64_t, Domain> domains_;  // by their rings' numbers
  HashMap<TrackId, bool> has_run_;
};

}  // namespace flamekit::fxt
