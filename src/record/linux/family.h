// The processes that are recorded. It tells the runtimes and the ledger what becomes of them, and
// decides which of the two samplers takes each.
#pragma once

#include <map>
#include <set>

#include "record/linux/ptrace/stop_sampler.h"
#include "sampling/task_listener.h"

namespace flamekit {

class Family final : public sampling::TaskListener {
 public:
  enum class Stops : uint8_t {
    never,      // perf samples something other than time, or the whole machine
    as_needed,  // for a runtime's frames, a deep stack or a short life
    always,
  };

  Family(const runtimes::RuntimeContext& context, runtimes::Runtimes& runtimes, CpuLedger& ledger,
         StopSampler& stops)
      : context_(context), runtimes_(runtimes), ledger_(ledger), stops_(stops) {}

  void set_stops(Stops when) { when_ = when; }

  // For a process that no other has started.
  void add(pid_t pid, bool was_there_before);

  // Whether processes have lately started, so that more may soon need attention.
  bool is_changing() const;

  // Several times a second.
  void tend();

  // Whether it takes command lines to tell the processes that matter apart.
  bool has_namesakes();

  void forked(sampling::TaskIds child, sampling::TaskIds parent, bool inherits_memory) override;
  void executed(pid_t pid) override;
  void mapped(const sampling::MapRecord& map, bool was_there_before) override;
  void exited(sampling::TaskIds task) override;
  bool is_sampled_elsewhere(pid_t pid, Nanoseconds time) override;
  void sampled(sampling::TaskIds task, uint64_t period, bool is_cut) override;

 private:
  struct Process {
    int depth_score = 0;
    bool is_taken = false;
    bool is_refused = false;
    double time_before_exec = 0;
  };
  struct Run {
    std::string command;
    double time = 0;
  };

  void take(pid_t pid, Process& process, StopSampler::Part part = StopSampler::Part::from_now);
  void give_back(pid_t pid, Process& process);
  bool has_many_short_lives() const;
  void note_run(pid_t pid, Process& process);

  runtimes::RuntimeContext context_;
  runtimes::Runtimes& runtimes_;
  CpuLedger& ledger_;
  StopSampler& stops_;
  Stops when_ = Stops::never;
  std::map<pid_t, Process> processes_;
  Nanoseconds changed_at_ = 0;

  // Both fade with time.
  double recent_exits_ = 0;
  double recent_samples_ = 0;

  std::map<std::string, std::array<Run, 2>> longest_runs_;  // by name, of different commands
};

}  // namespace flamekit
