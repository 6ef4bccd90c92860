// Holds the samples against the kernel's own account of CPU time, and adds what is missing to the
// profile as `[not sampled]`.
#pragma once

#include <list>

#include "record/request.h"
#include "sampling/session.h"

namespace flamekit {

class CpuLedger {
 public:
  CpuLedger(const RecordRequest& request, sampling::Session& session)
      : interval_(request.interval().count()), session_(session) {}

  // How much the first event counts in a nanosecond on a CPU. It is 1 for a clock.
  void set_pace(double pace) { pace_ = pace; }

  // Parents come before their children. The first process also answers for those that have ended.
  void follow(pid_t pid, bool was_there_before);
  void forget(pid_t pid);

  // A sample that perf took, and one of ours.
  void count(pid_t pid, uint64_t period);
  void add(pid_t pid, TrackId track, Nanoseconds time, Nanoseconds weight,
           std::span<const FrameId> leaf_first);

  // `of_command` is the time of a command that has ended, with that of its children. `owed_by`
  // gives what a process has used that will still be booked with its next samples.
  void settle(std::optional<Nanoseconds> of_command,
              const std::function<Nanoseconds(pid_t)>& owed_by);
  void report(Diagnostics& diagnostics) const;

  // In nanoseconds, since it was forked or the recording began.
  double time_of(pid_t pid) const;
  double total_time() const { return booked_ / pace_; }

 private:
  struct Process {
    pid_t pid = 0;
    Nanoseconds before = 0;  // its own time when the recording began
    double booked = 0;
  };
  struct Usage {
    Nanoseconds own = 0;
    Nanoseconds children = 0;
  };

  static Usage usage_of(pid_t pid);
  void add_missing(Process& process, double missing, Nanoseconds used);

  Nanoseconds interval_;
  sampling::Session& session_;
  double pace_ = 1;
  std::list<Process> processes_;
  HashMap<pid_t, std::list<Process>::iterator> by_pid_;
  Nanoseconds before_ = 0;
  double booked_ = 0;  // in the event's unit, as is the next
  double missing_ = 0;
};

}  // namespace flamekit
