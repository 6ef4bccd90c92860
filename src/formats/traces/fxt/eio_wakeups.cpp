#include "formats/traces/fxt/eio_wakeups.h"

#include <algorithm>
#include <string>
#include <utility>

namespace flamekit::fxt {
namespace {

// A thread id's two lowest bits say what the others number.
int64_t tid_of_ring(uint64_t ring) { return static_cast<int64_t>(ring << 2 | 1); }
int64_t tid_of_fiber(uint64_t fiber) { return static_cast<int64_t>(fiber << 2 | 2); }

}  // namespace

void EioWakeups::meet_thread(int64_t pid, int64_t tid, std::string_view name) {
  const uint64_t number = static_cast<uint64_t>(tid) >> 2;
  if (tid == tid_of_ring(number) && name == "ring" + std::to_string(number)) {
    domains_[number].pid = pid;
  }
}

bool EioWakeups::wake(uint32_t ring, uint64_t fiber, Nanoseconds time) {
  const auto found = domains_.find(ring);
  if (found == domains_.end()) return false;
  if (!events_.flows().wants_event_at(time)) return true;

  Domain& domain = found.value();
  const TrackId own_track = tracks_.thread(domain.pid, tid_of_ring(ring));
  const TrackId woken = tracks_.thread(domain.pid, tid_of_fiber(fiber));
  TrackId previous = std::exchange(domain.running, woken);
  if (previous == kNo<TrackId>) previous = own_track;
  const Nanoseconds previous_start = std::exchange(domain.running_since, time);

  if (!std::exchange(has_run_[woken], true)) {
    // The parent's instant has this time too, but is still to come.
    add_arrow("create-fiber", point_at(previous, time), woken, time);
    return true;
  }
  const Nanoseconds previous_end = std::max(previous_start, events_.last_event_time(previous));
  if (events_.last_event_time(own_track) > previous_end) previous = own_track;
  if (previous != woken)
    add_arrow("wake-up", last_point(previous, previous_start, time), woken, time);
  return true;
}

void EioWakeups::spawn_domain(int64_t pid, uint64_t parent_fiber, TrackId track, Nanoseconds time) {
  if (!events_.flows().wants_event_at(time)) return;
  const TrackId parent = tracks_.thread(pid, tid_of_fiber(parent_fiber));
  add_arrow(kEioDomainSpawn, point_at(parent, time), track, time);
}

FlowPointId EioWakeups::point_at(TrackId track, Nanoseconds time) {
  const FlowPointId point = events_.flows().add_point(time);
  events_.flows().place(point, track, {});
  return point;
}

// A fiber may have run without an event.
FlowPointId EioWakeups::last_point(TrackId track, Nanoseconds since, Nanoseconds now) {
  const Nanoseconds time = events_.last_event_time(track);
  if (time < since || time > now) return point_at(track, now);
  const FlowPointId point = events_.flows().add_point(time);
  events_.place_at_last_event(point, track);
  return point;
}

void EioWakeups::add_arrow(std::string_view name, FlowPointId source, TrackId track,
                           Nanoseconds time) {
  const FlowPointId target = events_.flows().add_point(time);
  events_.place_in_open_span(target, track);
  events_.flows().join(source, target, name);
}

}  // namespace flamekit::fxt
