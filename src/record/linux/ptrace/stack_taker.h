// From a thread that does not run to its whole stack, a runtime's own frames included.
#pragma once

#include "record/linux/ptrace/live_memory.h"
#include "record/linux/ptrace/registers.h"
#include "record/linux/thread_probe.h"
#include "record/runtimes/runtimes.h"

namespace flamekit {

class StackTaker {
 public:
  // Tells the session what the process has mapped lately. Returns false if that is nothing.
  using CatchUp = std::function<bool(pid_t pid)>;

  StackTaker(Architecture architecture, sampling::Session& session, runtimes::Runtimes& runtimes,
             CatchUp catch_up);

  // `pages` are those that the thread's last sample read, and become those of this one. The stack
  // is valid until the next call.
  const sampling::WalkedStack& take(sampling::TaskIds task, const Registers& registers,
                                    std::vector<uint64_t>& pages);
  const sampling::WalkedStack& take(sampling::TaskIds task, SleepingPlace place,
                                    std::vector<uint64_t>& pages);

  // How many bytes lay between the ends of the last stack.
  uint64_t extent() const { return extent_; }

 private:
  void walk(pid_t pid);
  void walk_with_fresh_maps(pid_t pid);
  void find_frame_pointer(pid_t pid);
  bool may_be_record_of(pid_t pid, uint64_t record, uint64_t code);
  void complete(const runtimes::StillThread& thread, std::vector<uint64_t>& pages);

  Architecture architecture_;
  sampling::Session& session_;
  runtimes::Runtimes& runtimes_;
  CatchUp catch_up_;
  LiveMemory memory_;
  ThreadState state_;
  sampling::WalkedStack stack_;
  uint64_t extent_ = 0;
};

}  // namespace flamekit
