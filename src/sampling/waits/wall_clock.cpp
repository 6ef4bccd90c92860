#include "sampling/waits/wall_clock.h"

#include <algorithm>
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
  const Stretch past{thread.track, thread.since, now_ - thread.since, thread.left_at,
                     thread.reason};
  if (thread.state == State::running) {
    thread.unsampled.push_back(past);
    thread.seen.running += past.duration;
  } else if (thread.state == State::runnable) {
    thread.queued.push_back(past);
    thread.seen.runnable += past.duration;
  } else {
    state == State::running ? thread.unwoken.push_back(past) : book_wait(past, waker);
  }
  if (state == State::exited || !settles_) book_unsettled(thread, {});
  if (state == State::exited || thread.unsampled.size() >= kMostUnsampledRuns)
    book_runs(thread.unsampled, not_sampled());
  thread.state = state;
  thread.since = now_;
}

void WallClock::book_wait(const Stretch& wait, StackId waker) {
  if (wait.duration <= 0) return;
  const StackId marked = samples_.stack(wait.stack, marks_.waiting(wait.reason));
  samples_.add_time({samples_.stack(marked, waker), wait.track, wait.start}, wait.duration);
}

void WallClock::book_runs(std::vector<Stretch>& runs, StackId stack) {
  for (const Stretch& run : runs) {
    if (run.duration > 0) samples_.add_time({stack, run.track, run.start}, run.duration);
  }
  runs.clear();
}

StackId WallClock::not_sampled() {
  if (not_sampled_ == kEmptyStack) not_sampled_ = samples_.stack(kEmptyStack, find_not_sampled_());
  return not_sampled_;
}

// Each gives an equal part of `time`, as far as it is long enough. Returns what they gave.
Nanoseconds WallClock::cut_ends(std::vector<Stretch>& stretches, Nanoseconds time,
                                std::vector<Stretch>& ends) {
  if (time <= 0) return 0;
  std::ranges::sort(stretches, {}, &Stretch::duration);
  Nanoseconds given = 0;
  auto left = std::ssize(stretches);
  for (Stretch& stretch : stretches) {
    const Nanoseconds part = std::min((time - given) / left--, stretch.duration);
    given += part;
    stretch.duration -= part;
    ends.push_back({stretch.track, stretch.start + stretch.duration, part, stretch.stack});
  }
  return given;
}

void WallClock::book_unsettled(Thread& thread, Account missing) {
  std::vector<Stretch> switches;
  thread.seen.runnable += cut_ends(
      thread.unwoken, missing.runnable + std::max<Nanoseconds>(missing.running, 0), thread.queued);
  const Nanoseconds switching = cut_ends(thread.queued, missing.running, switches);
  thread.seen.runnable -= switching;
  thread.seen.running += switching;

  for (const Stretch& wait : thread.unwoken) book_wait(wait);
  for (Stretch& wait : thread.queued) {
    wait.reason = WaitReason::runnable;
    book_wait(wait);
  }
  if (!switches.empty()) book_runs(switches, not_sampled());
  thread.unwoken.clear();
  thread.queued.clear();
}

void WallClock::settle(const std::function<std::optional<Account>(int32_t tid)>& account_of) {
  settles_ = true;
  for (auto& [tid, each] : threads_) {
    const bool has_news = !each.is_in_step || !each.unwoken.empty() || !each.queued.empty();
    if (each.state == State::exited || !has_news) continue;
    if (each.state == State::running) enter(each, State::running);
    const Account counted = account_of(tid).value_or(each.seen);
    if (!std::exchange(each.is_in_step, true)) each.seen = counted;
    book_unsettled(each,
                   {counted.running - each.seen.running, counted.runnable - each.seen.runnable});
  }
}

void WallClock::fork(int32_t tid) {
  exit(tid);
  threads_.insert_or_assign(tid,
                            Thread{.state = State::runnable, .since = now_, .is_in_step = true});
}

void WallClock::cpu_sample(int32_t tid, const Sample& sample) {
  Thread& sampled = thread(tid, sample.track, State::running);
  if (sampled.state != State::running) return;  // it is in the middle of a switch
  enter(sampled, State::running);
  book_runs(sampled.unsampled, sample.stack);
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

void WallClock::book_waits(Nanoseconds now, Nanoseconds least) {
  constexpr Nanoseconds kLatestRecordAfterExit = 1'000'000'000;
  tick(now);
  std::erase_if(threads_, [&](const auto& entry) {
    return entry.second.state == State::exited &&
           now_ - entry.second.since > kLatestRecordAfterExit;
  });
  for (auto& [tid, each] : threads_) {
    // One that has not run yet has no track.
    if (each.state != State::running && each.track != TrackId{} && now_ - each.since >= least)
      enter(each, each.state);
  }
}

void WallClock::finish() {
  for (auto& [tid, unfinished] : threads_) enter(unfinished, State::exited);
}

}  // namespace flamekit::sampling
