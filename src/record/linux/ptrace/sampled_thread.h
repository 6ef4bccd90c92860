// One thread of the ptrace sampler: whether to stop it at a tick, and what its stack then weighs.
//
// A sample weighs the CPU time that the kernel has counted for the thread since its last one. So a
// tick that comes a little late, or a thread that waits for a CPU, changes no total.
#pragma once

#include "record/linux/cpu_ledger.h"
#include "record/linux/ptrace/hold.h"
#include "record/linux/ptrace/thread_times.h"

namespace flamekit {

struct Tick {
  Nanoseconds time = 0;
  Nanoseconds length = 0;  // since the one before
  Nanoseconds usual_length = 0;
  Nanoseconds own_time = 0;  // that the sampler has run since the one before
};

class SampledThread {
 public:
  // What all threads share.
  struct Tools {
    sampling::Session& session;
    CpuLedger& ledger;
    StackTaker stacks;
    bool counts_waiting = false;
    pid_t own_child = 0;
    uint64_t samples = 0;
  };

  enum class Part : uint8_t {
    from_now,
    from_birth,

    // What perf events miss: the time from their last sample of the thread to its end. Its samples
    // wait here, and count only if it ends before their next one.
    tail,
  };

  SampledThread(Tools& tools, sampling::TaskIds task, Part part);

  // Its status, unless it has slept through since the last look or is gone.
  std::optional<ThreadStatus> look(Tick tick);

  // After a look that found it running, or else asleep.
  void ask_to_stop(Tick tick);
  void note_sleep(const ThreadStatus& status);

  // Takes the sample if the thread has stopped by now, and lets it go on.
  void serve();
  void hurry() const;

  void drop_tail() { tail_.clear(); }
  void end_tail() { is_retired_ = has_ended_ = true; }
  void retire() { is_retired_ = true; }

  void book_sleep_so_far() {
    if (times_) times_->book_sleep();
  }

  // Books what is still open.
  void finish(Nanoseconds time);

  ThreadProbe& probe() { return probe_; }
  bool is_held() const { return hold_.has_value(); }
  bool is_retired() const { return is_retired_; }
  bool has_long_slept(Nanoseconds time) const;
  bool is_tail() const { return part_ == Part::tail; }
  bool is_done(Nanoseconds time, Nanoseconds interval) const;
  bool is_refused() const { return refusals_ >= kRefusalsToBelieve; }
  Nanoseconds time_owed() const {
    return std::max<Nanoseconds>(seen_.running - booked_.running, 0);
  }
  uint64_t extent() const { return habits_.extent; }

 private:
  // A thread that is just ending refuses too.
  static constexpr int kRefusalsToBelieve = 3;

  struct Taken {
    TrackId track{};
    Nanoseconds time = 0;
    Nanoseconds weight = 0;
    std::vector<FrameId> locations;
  };

  void take_sample();
  void pace(Nanoseconds held);
  bool has_only_just_woken(const Schedule& now, Nanoseconds time) const;
  Nanoseconds weigh(const Schedule& now);
  Nanoseconds part_of_tick(const Schedule& now) const;
  Nanoseconds heaviest_sample() const;
  void book(Nanoseconds weight, const Schedule& now);

  Tools& tools_;
  sampling::TaskIds task_;
  Part part_;
  ThreadProbe probe_;
  std::optional<Hold> hold_;
  Tick asked_at_;
  bool is_worth_spinning_ = false;
  int refusals_ = 0;

  Nanoseconds found_at_;
  Schedule seen_;  // at the last look
  bool is_asleep_ = false;
  Nanoseconds awake_at_;
  bool is_zombie_ = false;
  bool has_ended_ = false;
  bool is_retired_ = false;
  bool shares_our_cpu_ = false;  // so we have most likely pushed it off that

  Schedule booked_;
  Nanoseconds booked_at_;
  bool has_sample_ = false;
  Taken last_;
  std::vector<Taken> tail_;

  std::optional<ThreadTimes> times_;  // if waiting counts
  bool knows_sleep_ = false;
  std::pair<Nanoseconds, Schedule> last_alive_;

  StackTaker::Habits habits_;
  Nanoseconds usual_hold_ = 0;
  int ticks_to_skip_ = 0;
};

}  // namespace flamekit
