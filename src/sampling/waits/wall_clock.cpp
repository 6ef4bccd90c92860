#include "sampling/waits/wall_clock.h"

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
void WallClock::enter(Thread& thread, State state, StackId waker) {
  // Without samples of time on the CPU, none would ever be booked.
  constexpr size_t kMostUnsampledRuns = 4096;
  if (thread.state == State::exited) return;
  const Nanoseconds elapsed = now_ - thread.since;
  if (elapsed > 0 && thread.state == State::running) {
    thread.unsampled.push_back({thread.track, thread.since, elapsed});
  } else if (elapsed > 0) {
    const WaitReason reason =
        thread.state == State::runnable ? WaitReason::runnable : thread.reason;
    const StackId wait = samples_.stack(thread.left_at, marks_.waiting(reason));
    samples_.add_time({samples_.stack(wait, waker), thread.track, thread.since}, elapsed);
  }
  if (state == State::exited || thread.unsampled.size() >= kMostUnsampledRuns)
    book_unsampled(thread);
  thread.state = state;
  thread.since = now_;
}

void WallClock::book_runs(Thread& thread, StackId stack) {
  for (const auto& [track, start, duration] : thread.unsampled)
    samples_.add_time({stack, track, start}, duration);
  thread.unsampled.clear();
}

void WallClock::book_unsampled(Thread& thread) {
  if (!thread.unsampled.empty()) book_runs(thread, samples_.stack(kEmptyStack, not_sampled_()));
}

void WallClock::fork(int32_t tid) {
  exit(tid);
  threads_.insert_or_assign(tid, Thread{State::runnable, now_, TrackId{}});
}

void WallClock::cpu_sample(int32_t tid, const Sample& sample) {
  Thread& sampled = thread(tid, sample.track, State::running);
  if (sampled.state != State::running) return;  // it is in the middle of a switch
  enter(sampled, State::running);
  book_runs(sampled, sample.stack);
}

void WallClock::switch_sample(int32_t tid, const Sample& sample) {
  Thread& leaving = thread(tid, sample.track, State::running);
  if (leaving.state != State::running) switch_in(tid, sample.track);  // that record was lost
  leaving.left_at = sample.stack;
}

void WallClock::switch_out(int32_t tid, TrackId track, bool is_preempted) {
  enter(thread(tid, track, State::running), is_preempted ? State::runnable : State::waiting);
}

void WallClock::wake(int32_t tid, StackId waker) {
  Thread& woken = threads_.at(tid);
  if (woken.state == State::running) woken.woken_while_running = now_;
  if (woken.state == State::waiting) enter(woken, State::runnable, waker);
}

void WallClock::switch_in(int32_t tid, TrackId track) {
  // A thread that is woken on its way off the CPU does not sleep at all.
  constexpr Nanoseconds kLongestWayOff = 20'000;
  Thread& arriving = thread(tid, track, State::waiting);
  const Nanoseconds woken = std::exchange(arriving.woken_while_running, kNoTime);
  if (arriving.state == State::waiting && woken > arriving.since - kLongestWayOff)
    arriving.state = State::runnable;
  enter(arriving, State::running);
  arriving.left_at = kEmptyStack;
  arriving.reason = WaitReason::other;
}

void WallClock::add_sleeper(int32_t tid, const Sample& place, WaitReason reason) {
  threads_.try_emplace(tid, Thread{State::waiting, start_, place.track, place.stack, reason});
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
    if (each.state != State::running && each.track != TrackId{}) enter(each, each.state);
  }
}

void WallClock::finish() {
  for (auto& [tid, unfinished] : threads_) enter(unfinished, State::exited);
}

}  // namespace flamekit::sampling
