#include "formats/traces/fxt/eio_wakeups.h"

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

  if (!std::exchange(has_run_[woken], true)) {
    add_creation(previous, woken, time);
  } else if (events_.last_event_time(own_track) > events_.last_event_time(previous)) {
    add_resumption(own_track, woken, time);
  } else if (previous != woken) {
    add_resumption(previous, woken, time);
  }
  return true;
}

// The parent's instant `create-fiber` has the same time, but is still to come.
void EioWakeups::add_creation(TrackId parent, TrackId fiber, Nanoseconds time) {
  FlowEvents& flows = events_.flows();
  const FlowPointId source = flows.add_point(time);
  const FlowPointId target = flows.add_point(time);
  flows.place(source, parent, {});
  flows.place(target, fiber, {});
  flows.join(source, target, "create-fiber");
}

// The fiber's suspension is still open, and ends with the next record.
void EioWakeups::add_resumption(TrackId previous, TrackId fiber, Nanoseconds time) {
  FlowEvents& flows = events_.flows();
  const Nanoseconds last_event = events_.last_event_time(previous);
  const FlowPointId source =
      flows.add_point(last_event == kNoTime ? time : std::min(last_event, time));
  const FlowPointId target = flows.add_point(time);
  events_.place_at_last_event(source, previous);
  events_.place_in_open_span(target, fiber);
  flows.join(source, target, "wake-up");
}

}  // namespace flamekit::fxt
