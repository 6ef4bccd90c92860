// Learns from /proc what perf's records would tell: threads, forks, execs and mappings.
#pragma once

#include "record/linux/ptrace/stop_sampler.h"
#include "record/process_maps.h"
#include "record/subject.h"
#include "sampling/task_listener.h"

namespace flamekit {

class ProcScout final : public Scout {
 public:
  ProcScout(const Subject& subject, sampling::Session& session, sampling::TaskListener& listener);
  ProcScout(const ProcScout&) = delete;
  ProcScout& operator=(const ProcScout&) = delete;
  ~ProcScout() override;

  // For a process that no thread of ours has started.
  void meet(pid_t pid, bool was_there_before);

  // A process whose parent has ended becomes ours, so that it can still be found and traced.
  void tend_orphans();

  void visit(sampling::TaskIds task, const ThreadStatus& status, ThreadProbe& probe) override;
  void miss(sampling::TaskIds task) override;
  bool catch_up(pid_t pid) override;

 private:
  struct Process {
    std::map<pid_t, std::string> thread_names;
    std::pair<uint64_t, uint64_t> program;
    uint64_t mapped_bytes = 0;
    ListedCode mappings;
    Nanoseconds listed_at = 0;
    Nanoseconds patience = 0;  // grows while listing them again shows nothing new
  };

  void note_status(sampling::TaskIds task, Process& process, const ThreadStatus& status);
  void adopt(pid_t child, sampling::TaskIds parent);
  bool list_mappings(pid_t pid, Process& process, bool was_there_before = false);

  const Subject& subject_;
  sampling::Session& session_;
  sampling::TaskListener& listener_;
  std::map<pid_t, Process> processes_;
  ThreadProbe own_thread_;
};

}  // namespace flamekit
