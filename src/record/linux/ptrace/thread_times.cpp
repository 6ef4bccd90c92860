#include "record/linux/ptrace/thread_times.h"

#include <algorithm>

namespace flamekit {

ThreadTimes::ThreadTimes(sampling::Session& session, sampling::TaskIds task, Nanoseconds start,
                         Schedule before)
    : session_(session),
      task_(task),
      booked_until_(start),
      booked_(before),
      work_(session.samples().stack(kEmptyStack, session.locate_named("", {kNotSampledName}))) {}

void ThreadTimes::works_at(std::span<const FrameId> leaf_first, Nanoseconds time,
                           const Schedule& account) {
  work_ = session_.samples().stack(leaf_first, session_.tasks().track_of(task_));
  book_until(time, account, /*is_asleep=*/false);
}

void ThreadTimes::sleeps_at(StackTaker::Sleep sleep, Nanoseconds time, const Schedule& account) {
  book_sleep();
  sleep_ = sleep;
  book_until(time, account, /*is_asleep=*/true);
}

void ThreadTimes::book_sleep() {
  if (asleep_until_) book(waiting(sleep_.stack, sleep_.reason), *asleep_until_ - booked_until_);
}

void ThreadTimes::book_until(Nanoseconds time, const Schedule& account, bool is_asleep) {
  book_sleep();
  const bool has_slept = is_asleep || asleep_until_.has_value();
  Nanoseconds rest = std::max<Nanoseconds>(time - booked_until_, 0);
  const Nanoseconds whole = rest;
  // What does not fit is left for the next time.
  const auto take = [&rest](Nanoseconds counted, Nanoseconds& booked) {
    const Nanoseconds part = std::clamp<Nanoseconds>(counted - booked, 0, rest);
    booked += part;
    rest -= part;
    return part;
  };
  const bool has_account = account.turns > 0;
  const Nanoseconds running =
      has_account || is_asleep ? take(account.running, booked_.running) : std::exchange(rest, 0);
  Nanoseconds runnable = take(account.runnable, booked_.runnable);
  // So little is the time for which we have held it.
  if (!has_slept && rest < whole / 8) runnable += std::exchange(rest, 0);

  const StackId sleep = waiting(sleep_.stack, sleep_.reason);
  if (!is_asleep) book(sleep, rest);
  book(waiting(has_slept ? sleep_.stack : work_, WaitReason::runnable), runnable);
  book(work_, running);
  if (is_asleep) book(sleep, rest);
  asleep_until_ = is_asleep ? std::optional(time) : std::nullopt;
}

void ThreadTimes::book(StackId stack, Nanoseconds duration) {
  if (duration <= 0) return;
  session_.samples().add_time({stack, session_.tasks().track_of(task_), booked_until_}, duration);
  booked_until_ += duration;
}

StackId ThreadTimes::waiting(StackId stack, WaitReason reason) {
  return session_.samples().stack(stack, session_.wait_marks().waiting(reason));
}

}  // namespace flamekit
