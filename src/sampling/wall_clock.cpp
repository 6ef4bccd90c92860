#include "sampling/wall_clock.h"

#include <utility>

namespace flamekit::sampling {

void WallClock::tick(Nanoseconds time) {
  if (start_ == kNoTime) start_ = time;
  now_ = std::max(now_, time);
}

WallClock::Thread& WallClock::thread(int32_t tid, TrackId track, State state_if_new) {
  const Nanoseconds since = state_if_new == State::waiting ? start_ : now_;
  Thread& found = threads_.try_emplace(tid, Thread{state_if_new, since, track}).first->second;
  found.track = track;
  return found;
}

// Books the time since the thread's last change.
void WallClock::enter(Thread& thread, State state) {
  if (thread.state == State::exited) return;
  const Nanoseconds elapsed = now_ - thread.since;
  if (thread.state == State::running) {
    thread.unsampled += elapsed;
  } else {
    const StackId stack = std::exchange(thread.waiting_stack, kEmptyStack);
    if (elapsed > 0) sink_({stack, thread.track, thread.since}, elapsed, false);
  }
  if (state == State::exited && thread.unsampled > 0) {
    sink_({kEmptyStack, thread.track, now_}, thread.unsampled, true);
  }
  thread.state = state;
  thread.since = now_;
}

void WallClock::fork(int32_t tid) {
  exit(tid);
  threads_.insert_or_assign(tid, Thread{State::waiting, now_, TrackId{}});
}

void WallClock::cpu_sample(int32_t tid, const Sample& sample) {
  Thread& sampled = thread(tid, sample.track, State::running);
  if (sampled.state != State::running) return;  // it is in the middle of a switch
  enter(sampled, State::running);
  sink_(sample, std::exchange(sampled.unsampled, 0), true);
}

void WallClock::switch_sample(int32_t tid, const Sample& sample) {
  thread(tid, sample.track, State::running).waiting_stack = sample.stack;
}

void WallClock::switch_out(int32_t tid, TrackId track) {
  enter(thread(tid, track, State::running), State::waiting);
}

void WallClock::switch_in(int32_t tid, TrackId track) {
  enter(thread(tid, track, State::waiting), State::running);
}

// The thread is remembered as gone even if it is unknown, as one that another sampler took over
// long ago is. Else its last switch would pass for the end of a sleep since the start.
void WallClock::exit(int32_t tid) {
  Thread& gone = threads_.try_emplace(tid, Thread{State::exited, now_, TrackId{}}).first->second;
  enter(gone, State::exited);
  gone.since = now_;
}

void WallClock::book_waits(Nanoseconds now) {
  constexpr Nanoseconds kLatestRecordAfterExit = 1'000'000'000;
  tick(now);
  std::erase_if(threads_, [&](const auto& entry) {
    return entry.second.state == State::exited &&
           now_ - entry.second.since > kLatestRecordAfterExit;
  });
  for (auto& [tid, each] : threads_) {
    // One that has not run yet has no track.
    if (each.state != State::waiting || each.track == TrackId{}) continue;
    const StackId stack = each.waiting_stack;
    enter(each, State::waiting);
    each.waiting_stack = stack;
  }
}

void WallClock::finish() {
  for (auto& [tid, unfinished] : threads_) enter(unfinished, State::exited);
}

}  // namespace flamekit::sampling
