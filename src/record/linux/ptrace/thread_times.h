// Divides one thread's wall time among its states, for the ptrace sampler.
//
// The scheduler's account says how long it has run and waited for a CPU, and the rest is sleep. So
// the amounts are the kernel's. Their stacks, and their order between two looks, are sampled.
#pragma once

#include "record/linux/ptrace/stack_taker.h"

namespace flamekit {

class ThreadTimes {
 public:
  // `before` is the part of the thread's account that is not to be booked.
  ThreadTimes(sampling::Session& session, sampling::TaskIds task, Nanoseconds start,
              Schedule before);

  // For these two, the thread is off the CPU, so that its account is up to date.
  void works_at(std::span<const FrameId> leaf_first, Nanoseconds time, const Schedule& account);
  void sleeps_at(StackTaker::Sleep sleep, Nanoseconds time, const Schedule& account);

  void sleeps_on(Nanoseconds time) { asleep_until_ = time; }
  void book_sleep();

  // Up to when it was last seen.
  void finish(Nanoseconds time, const Schedule& account) { book_until(time, account, false); }

 private:
  void book_until(Nanoseconds time, const Schedule& account, bool is_asleep);
  void book(StackId stack, Nanoseconds duration);
  StackId waiting(StackId stack, WaitReason reason);

  sampling::Session& session_;
  sampling::TaskIds task_;
  Nanoseconds booked_until_;
  Schedule booked_;
  StackId work_;
  StackTaker::Sleep sleep_;
  std::optional<Nanoseconds> asleep_until_;  // if it slept at the last booking
};

}  // namespace flamekit
