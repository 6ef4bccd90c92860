// Accounts for all of each thread's time, from the records of its context switches.
//
// Time off the CPU goes to the stack on which the thread left it. Time on the CPU goes to the
// thread's next sample, whatever that counts; what no sample follows has no stack.
#pragma once

#include <functional>
#include <map>

#include "model/builder.h"

namespace flamekit::sampling {

class WallClock {
 public:
  using Sink = std::function<void(const Sample& sample, Nanoseconds duration, bool is_on_cpu)>;

  explicit WallClock(Sink sink) : sink_(std::move(sink)) {}

  // Threads that are first seen waking up have slept since the first of these.
  void tick(Nanoseconds time);

  void fork(int32_t tid);
  void cpu_sample(int32_t tid, const Sample& sample);
  void switch_sample(int32_t tid, const Sample& sample);
  void switch_out(int32_t tid, TrackId track);
  void switch_in(int32_t tid, TrackId track);
  void exit(int32_t tid);
  void finish();

  // Books the time that threads have waited so far, and forgets those that exited a while ago.
  void book_waits(Nanoseconds now);

 private:
  enum class State : uint8_t { running, waiting, exited };
  struct Thread {
    State state;
    Nanoseconds since;
    TrackId track;
    Nanoseconds unsampled = 0;
    StackId waiting_stack = kEmptyStack;
  };

  Thread& thread(int32_t tid, TrackId track, State state_if_new);
  void enter(Thread& thread, State state);

  Sink sink_;
  std::map<int32_t, Thread> threads_;  // ordered, as the end closes them one by one
  Nanoseconds start_ = kNoTime;
  Nanoseconds now_ = kNoTime;
};

}  // namespace flamekit::sampling
