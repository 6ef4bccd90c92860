// What is being recorded: a command that we start, or processes that already run.
#pragma once

#include <sys/resource.h>

#include "io/environment.h"
#include "io/fatal_signals.h"
#include "io/file.h"
#include "record/request.h"

namespace flamekit {

// A command keeps our standard streams. Destroying its Subject ends it.
class Subject {
 public:
  // A command's process exists from now on, so that it can be attached to, but waits for `start`.
  explicit Subject(const RecordRequest& request,
                   const Environment& environment = Environment::of_this_process());
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  ~Subject();

  const std::vector<pid_t>& pids() const { return pids_; }
  bool is_command() const { return !program_.empty(); }

  // Returns once the command has replaced its process's program. Throws if it cannot.
  void start();

  // For a profiler that has to find the program in place, and takes a while to attach.
  void start_paused();
  void resume();

  // Never, for the whole machine. It buries a command, so nothing else may do that.
  bool has_ended();

  // What a command that has ended used, with the children that it waited for.
  std::optional<int64_t> cpu_nanoseconds() const { return cpu_nanoseconds_; }

  // Ends a command that still runs, and what it started. Returns the status with which it ended by
  // itself, or else 0. `meanwhile` is called every few milliseconds.
  int finish(const std::function<void()>& meanwhile = [] {});

 private:
  void fork_gated(const std::vector<std::string>& command, const Environment& environment);

  void open_gate();

  // Those of `others` that end are taken out.
  bool ends_within(std::chrono::milliseconds time, std::vector<pid_t>& others,
                   const std::function<void()>& meanwhile);

  std::vector<pid_t> pids_;
  Referee* referee_;
  std::string program_;
  File gate_;         // a byte lets the child go on
  File exec_result_;  // closed by exec, or given its errno
  std::optional<int> status_;
  std::optional<int64_t> cpu_nanoseconds_;
  std::optional<OnFatalSignal> on_signal_;
};

CommandUsage usage_in(const rusage& usage);

// A recorder takes a few for each thread or process. This is only our own soft limit: a command
// whose Subject exists keeps its own.
void allow_many_descriptors();

}  // namespace flamekit
