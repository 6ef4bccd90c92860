// Samples with perf_event_open, and hands the kernel's records to a session as they come.
#pragma once

#include "record/linux/open_events.h"
#include "record/linux/ptrace/stop_sampler.h"
#include "record/subject.h"
#include "sampling/perf/record_feed.h"

namespace flamekit {

class PerfEvents final : public Scout {
 public:
  // Throws Refused. `listener` may be null.
  PerfEvents(const runtimes::RuntimeContext& context, const Subject& subject,
             sampling::TaskListener* listener);

  // Whether the first event follows time on a CPU, so that the kernel's account and the ptrace
  // sampler can add to it.
  bool samples_time() const;

  // Whether it sees where threads leave the CPU.
  bool samples_switches() const {
    return std::ranges::any_of(table_, &sampling::Event::samples_switches);
  }

  // What that event has counted for each nanosecond, if it is no clock.
  std::optional<double> pace() const;

  // Tells the session what `pids()` did before.
  void describe_running_processes();
  const std::vector<pid_t>& pids() const { return pids_; }

  void wait(std::chrono::milliseconds longest) { events_->wait(longest); }

  // Applies every record up to now.
  void collect();
  bool catch_up(pid_t pid) override;

  void stop();
  sampling::RecordFeed& feed() { return feed_; }

 private:
  runtimes::RuntimeContext context_;
  sampling::TaskListener* listener_;
  std::vector<PlannedEvent> plan_;
  std::vector<pid_t> pids_;  // those that already ran
  sampling::EventTable table_;
  sampling::RecordFeed feed_;
  std::optional<OpenEvents> events_;
};

}  // namespace flamekit
