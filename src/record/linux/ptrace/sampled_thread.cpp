#include "record/linux/ptrace/sampled_thread.h"

#include <sched.h>

#include <algorithm>

#include "record/linux/clock.h"

namespace flamekit {
namespace {

constexpr Nanoseconds kSecond = 1'000'000'000;

}  // namespace

SampledThread::SampledThread(Tools& tools, sampling::TaskIds task, Part part)
    : tools_(tools),
      task_(task),
      part_(part),
      probe_(task),
      found_at_(monotonic_time()),
      awake_at_(found_at_),
      booked_at_(found_at_) {
  if (part == Part::from_now) booked_ = probe_.schedule();
  if (!tools.counts_waiting || is_tail()) return;
  const Schedule before = part == Part::from_now ? Schedule() : probe_.schedule();
  times_.emplace(tools.session, task, found_at_ - before.running - before.runnable, booked_);
}

bool SampledThread::is_done(Nanoseconds time, Nanoseconds interval) const {
  // Later, a tail is too small a part of the thread to be worth the stops.
  const bool is_old = seen_.running > 10 * interval || time - found_at_ > 200 * interval;
  return is_retired_ || (is_tail() ? is_old : has_ended_);
}

bool SampledThread::has_long_slept(Nanoseconds time) const {
  return time - awake_at_ > kSecond / 10;
}

std::optional<ThreadStatus> SampledThread::look(Tick tick) {
  const Schedule schedule = probe_.schedule();
  const bool is_sleep_booked = !times_ || knows_sleep_;
  if (is_asleep_ && schedule == seen_ && schedule.turns > 0 && !is_zombie_ && is_sleep_booked) {
    if (times_) times_->sleeps_on(tick.time);
    return std::nullopt;
  }
  seen_ = schedule;
  std::optional<ThreadStatus> status = probe_.status();
  awake_at_ = tick.time;
  has_ended_ = !status || status->has_process_ended();
  is_zombie_ = status && status->has_ended();
  is_asleep_ = !status || !status->is_running();
  shares_our_cpu_ = status && status->cpu == sched_getcpu();
  knows_sleep_ = false;
  if (status && !is_zombie_ && times_) last_alive_ = {monotonic_time(), schedule};
  return is_zombie_ ? std::nullopt : status;
}

void SampledThread::ask_to_stop(Tick tick) {
  constexpr int kTicksAfterRefusal = 100;
  if (ticks_to_skip_ > 0) return void(--ticks_to_skip_);
  asked_at_ = tick;
  is_worth_spinning_ = !shares_our_cpu_;
  hold_.emplace(task_, task_.pid == tools_.own_child);
  refusals_ = hold_->refusal() == EPERM ? std::min(refusals_ + 1, kRefusalsToBelieve) : 0;
  if (is_refused()) ticks_to_skip_ = kTicksAfterRefusal;
  if (hold_->refusal() != 0) hold_.reset();
}

void SampledThread::hurry() const {
  if (hold_) hold_->hurry();
}

void SampledThread::serve() {
  // A thread on another CPU stops sooner than we could fall asleep and wake again.
  constexpr Nanoseconds kLongestSpin = 40'000;
  if (!hold_) return;
  const bool is_finishing_call = hold_->is_finishing_call();
  Hold::State state = hold_->poll();
  if (std::exchange(is_worth_spinning_, false)) {
    const Nanoseconds end = monotonic_time() + kLongestSpin;
    while (state == Hold::State::waiting && monotonic_time() < end) state = hold_->poll();
  }
  if (state == Hold::State::still) {
    take_sample();
    state = hold_->poll();
  } else if (state == Hold::State::over && is_finishing_call && !is_tail()) {
    const Schedule now = probe_.schedule();
    book(weigh(now), now);  // it has been in that call all the while
  }
  if (state == Hold::State::over) hold_.reset();
}

void SampledThread::take_sample() {
  const Schedule now = probe_.schedule();
  const Nanoseconds start = monotonic_time();
  if (has_only_just_woken(now, start)) return hold_->release();
  const auto release = [this, start] {
    pace(monotonic_time() - start);
    hold_->release();
  };
  const std::optional<Registers>& registers = hold_->registers();
  if (!registers) release();
  const std::span locations =
      registers ? tools_.session.locate(tools_.stacks.take(task_, *registers, habits_, release))
                : tools_.session.locate(task_.pid, {.has_foreign_state = true}, {});
  last_.locations.assign(locations.begin(), locations.end());
  last_.track = tools_.session.tasks().track_of(task_);
  book(std::min(weigh(now), heaviest_sample()), now);
}

// After a long pause of ours, one stack would stand for far too much. The ledger shows the rest.
Nanoseconds SampledThread::heaviest_sample() const {
  constexpr Nanoseconds kMostTicks = 10;
  return kMostTicks * (ticks_to_skip_ + 1) * asked_at_.usual_length;
}

// A stack that takes long to read is read less often. A mean decides that, as this stack alone
// would shift weight to the next one. The first reading of a binary is no guide.
void SampledThread::pace(Nanoseconds held) {
  constexpr Nanoseconds kHoldPerTick = 60'000;
  usual_hold_ += (std::min(held, 4 * usual_hold_ + kHoldPerTick) - usual_hold_) / 16;
  ticks_to_skip_ = static_cast<int>(usual_hold_ / kHoldPerTick);
}

// It was waiting for a CPU after a sleep, so its stack shows where it slept and not where it works.
bool SampledThread::has_only_just_woken(const Schedule& now, Nanoseconds time) const {
  const bool was_on_cpu = now.turns == seen_.turns || shares_our_cpu_;
  const Nanoseconds awake = now.running + now.runnable - booked_.running - booked_.runnable;
  const bool has_slept = awake < (time - booked_at_) * 9 / 10;
  return !was_on_cpu && has_slept && hold_->registers() && hold_->registers()->system_call();
}

Nanoseconds SampledThread::weigh(const Schedule& now) {
  if (now.turns == 0) return asked_at_.length;  // the kernel keeps no account
  const Nanoseconds counted = std::max<Nanoseconds>(now.running - booked_.running, 0);
  booked_ = now;
  booked_at_ = monotonic_time();
  const bool is_first = !std::exchange(has_sample_, true);
  if (part_ == Part::from_now || (part_ == Part::from_birth && !is_first)) return counted;

  // Of the threads that live for a tenth of a tick, one in ten is seen, and stands for them all.
  return is_tail() ? part_of_tick(now) : std::max(counted, part_of_tick(now));
}

// A thread that was waiting for a CPU gets as much of the tick as it has had of its life. Where it
// waits for us, neither that wait nor our own part of the tick counts.
Nanoseconds SampledThread::part_of_tick(const Schedule& now) const {
  if (now.turns == seen_.turns) return asked_at_.length;
  const Schedule& life = shares_our_cpu_ ? seen_ : now;
  const Nanoseconds open = asked_at_.length - (shares_our_cpu_ ? asked_at_.own_time : 0);
  const double share =
      static_cast<double>(life.running) / static_cast<double>(life.running + life.runnable + 1);
  return static_cast<Nanoseconds>(static_cast<double>(std::max<Nanoseconds>(open, 0)) * share);
}

void SampledThread::book(Nanoseconds weight, const Schedule& now) {
  last_.time = monotonic_time();
  last_.weight = weight;
  if (is_tail()) return tail_.push_back(last_);
  ++tools_.samples;
  tools_.ledger.add(task_.pid, last_.track, last_.time, weight, last_.locations);
  if (times_) times_->works_at(last_.locations, last_.time, now);
}

void SampledThread::note_sleep(const ThreadStatus& status) {
  if (!times_) return;
  const StackTaker::Sleep sleep = tools_.stacks.take_sleeping(task_, status, probe_, habits_);
  knows_sleep_ = probe_.schedule().turns == seen_.turns;
  if (knows_sleep_) times_->sleeps_at(sleep, last_alive_.first, seen_);
}

void SampledThread::finish(Nanoseconds time) {
  if (times_ && !has_ended_ && !is_zombie_) last_alive_ = {time, probe_.schedule()};
  if (times_) times_->finish(last_alive_.first, last_alive_.second);
  if (!has_ended_) return;
  for (const Taken& taken : tail_) {
    tools_.ledger.add(task_.pid, taken.track, taken.time, taken.weight, taken.locations);
  }
  tools_.samples += tail_.size();
  tail_.clear();
}

}  // namespace flamekit
