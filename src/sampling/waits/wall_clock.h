// Accounts for all of each thread's time, from the records of its context switches and wake-ups.
//
// Time off the CPU goes to the stack on which the thread left it. Time on the CPU goes to the stack
// of the thread's next sample, whatever that counts.
#pragma once

#include <map>

#include "sampling/raw_samples.h"
#include "sampling/waits/marks.h"

namespace flamekit::sampling {

// The stacks that it is given are from `RawSamples::stack`.
class WallClock {
 public:
  // `not_sampled` stands for time on the CPU that no sample follows.
  WallClock(RawSamples& samples, WaitMarks& marks, std::function<FrameId()> not_sampled)
      : samples_(samples), marks_(marks), find_not_sampled_(std::move(not_sampled)) {}

  // Threads that are first seen waking up have slept since the first of these.
  void tick(Nanoseconds time);

  void fork(int32_t tid);
  void runs(int32_t tid, TrackId track) { thread(tid, track, State::running); }
  void cpu_sample(int32_t tid, const Sample& sample);
  void switch_sample(int32_t tid, const Sample& sample);
  void switch_out(int32_t tid, TrackId track, bool is_preempted);
  void switch_in(int32_t tid, TrackId track);
  void exit(int32_t tid);
  void finish();

  // A thread that has slept since the start, and of which no record has told.
  void add_sleeper(int32_t tid, const Sample& place, WaitReason reason);

  bool follows(int32_t tid) const { return threads_.contains(tid); }

  // `waker` is as WaitMarks says, from its mark on.
  void wake(int32_t tid, StackId waker);

  struct Account {
    Nanoseconds running = 0;
    Nanoseconds runnable = 0;
  };

  // The records miss two things. A wait whose wake-up is not seen seems to last until its thread
  // runs, and the scheduler counts a part of each switch as running. From the first call on, waits
  // are held back, and each call ends them with what the scheduler's account has beyond ours. So
  // the sums are the kernel's, although their parts are guesses.
  void settle(const std::function<std::optional<Account>(int32_t tid)>& account_of);

  // Books the waits that have lasted so long by now, and forgets the threads that exited a while
  // ago.
  void book_waits(Nanoseconds now, Nanoseconds least);

 private:
  enum class State : uint8_t { running, waiting, runnable, exited };
  struct Stretch {
    TrackId track;
    Nanoseconds start;
    Nanoseconds duration;
    StackId stack = kEmptyStack;
    WaitReason reason = WaitReason::other;
  };
  struct Thread {
    State state;
    Nanoseconds since;
    TrackId track;
    StackId left_at = kEmptyStack;
    WaitReason reason = WaitReason::other;
    Account seen;             // as the scheduler would have it
    bool is_in_step = false;  // with the scheduler, which has counted since the thread's birth
    std::vector<Stretch> unsampled;
    std::vector<Stretch> unwoken;
    std::vector<Stretch> queued;
    Nanoseconds woken_while_running = kNoTime;
  };

  Thread& thread(int32_t tid, TrackId track, State state_if_new);
  void enter(Thread& thread, State state, StackId waker = kEmptyStack);
  void book_wait(const Stretch& wait, StackId waker = kEmptyStack);
  void book_unsettled(Thread& thread, Account missing);
  static Nanoseconds cut_ends(std::vector<Stretch>& stretches, Nanoseconds time,
                              std::vector<Stretch>& ends);
  void book_runs(std::vector<Stretch>& runs, StackId stack);
  StackId not_sampled();

  RawSamples& samples_;
  WaitMarks& marks_;
  std::function<FrameId()> find_not_sampled_;
  StackId not_sampled_ = kEmptyStack;
  std::map<int32_t, Thread> threads_;  // ordered, as the end closes them one by one
  bool settles_ = false;
  Nanoseconds start_ = kNoTime;
  Nanoseconds now_ = kNoTime;
};

}  // namespace flamekit::sampling
