// The sampler that needs no perf events. At each tick it finds the threads that run, holds each of
// them still for some microseconds, and reads its stack. A thread that sleeps is never stopped.
//
// It also stands in where perf's copy of a stack is not enough, and where a thread ends too soon
// for perf to sample it.
#pragma once

#include <map>
#include <random>

#include "record/linux/ptrace/sampled_thread.h"
#include "record/request.h"

namespace flamekit {

// Keeps the session up to date on the threads and mappings that the sampler comes upon.
class Scout {
 public:
  virtual ~Scout() = default;

  // A thread that has run since the last tick.
  virtual void visit(sampling::TaskIds /*task*/, const ThreadStatus& /*status*/,
                     ThreadProbe& /*probe*/) {}
  virtual void miss(sampling::TaskIds /*task*/) {}

  // See StackTaker.
  virtual bool catch_up(pid_t pid) = 0;
};

class StopSampler {
 public:
  using Part = SampledThread::Part;

  StopSampler(const runtimes::RuntimeContext& context, runtimes::Runtimes& runtimes,
              CpuLedger& ledger);

  // Before anything is taken. `own_child` is the command's process, if there is one.
  void start(Scout& scout, pid_t own_child);

  // All of its threads, also those that it starts later.
  void take(pid_t pid, Part part);
  void give_up(pid_t pid);
  bool has_taken(pid_t pid, Nanoseconds by) const;

  // Whether its stacks have for long fitted in perf's copy.
  bool has_become_shallow(pid_t pid) const;

  void take_tail(sampling::TaskIds task);
  void drop_tail(sampling::TaskIds task);
  void end_tail(sampling::TaskIds task);

  // See CpuLedger::settle.
  Nanoseconds time_owed_by(pid_t pid) const;

  // Between two short threads there is none to sample, but the ticks have to go on.
  bool is_busy() const { return !processes_.empty() || last_tick_ < expects_tails_until_; }
  uint64_t samples() const { return tools_.samples; }

  // Serves the threads that stop meanwhile. Returns true once it is time for a tick.
  bool wait(std::chrono::nanoseconds longest);
  void tick();

  bool holds_a_thread() const { return !held_.empty(); }
  void book_sleeps();

  // Of any thread, taken or not. Nothing unless it sleeps.
  std::optional<StackTaker::Sleep> find_sleep(sampling::TaskIds task);

  // Lets every thread go.
  void finish();

 private:
  struct Process {
    std::optional<Nanoseconds> taken_at;  // unless only some tails are sampled
    File thread_folder;
    std::map<pid_t, SampledThread> threads;
    size_t ticks = 0;
    size_t shallow_ticks = 0;
    bool is_refused = false;
  };

  void start_ticking();
  SampledThread* find_tail(sampling::TaskIds task);
  void sample(pid_t pid, Process& process, Tick tick);
  bool look_at(sampling::TaskIds task, Process& process, SampledThread& thread, Tick tick);
  bool remove_threads(pid_t pid, Process& process, Nanoseconds time);
  void serve_held();
  void serve_held_within(std::chrono::nanoseconds time);

  const RecordRequest& request_;
  Diagnostics& diagnostics_;
  Nanoseconds interval_;
  Scout* scout_ = nullptr;
  SampledThread::Tools tools_;
  StopBell bell_;
  std::map<pid_t, Process> processes_;
  std::vector<SampledThread*> held_;
  Nanoseconds last_tick_ = 0;
  Nanoseconds own_time_at_last_tick_ = 0;
  Nanoseconds next_tick_ = 0;
  Nanoseconds usual_tick_ = interval_;
  Nanoseconds expects_tails_until_ = 0;
  std::minstd_rand jitter_;
};

}  // namespace flamekit
