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

  // What one thread's samples tell about its next.
  struct Habits {
    std::vector<uint64_t> pages;  // that the last one read
    uint64_t extent = 0;          // the bytes between the ends of its stack
    bool reads_only_stack = true;
  };

  StackTaker(Architecture architecture, sampling::Session& session, runtimes::Runtimes& runtimes,
             CatchUp catch_up);

  // `release` is called once, as soon as the thread may run on. The stack is valid until the next
  // call.
  const sampling::WalkedStack& take(sampling::TaskIds task, const Registers& registers,
                                    Habits& habits, const std::function<void()>& release);

  struct Sleep {
    StackId stack = kEmptyStack;  // from `RawSamples::stack`
    WaitReason reason = WaitReason::other;
  };

  // Nothing holds the thread. If it has run meanwhile, the stack may be torn.
  Sleep take_sleeping(sampling::TaskIds task, const ThreadStatus& status, ThreadProbe& probe,
                      Habits& habits);

 private:
  const sampling::WalkedStack& take(sampling::TaskIds task, SleepingPlace place, Habits& habits);
  void walk(pid_t pid);
  void walk_with_fresh_maps(pid_t pid);
  void find_frame_pointer(pid_t pid);
  bool may_be_record_of(pid_t pid, uint64_t record, uint64_t code);
  bool plan_whole_copy(pid_t pid, Habits& habits) const;
  void complete(const runtimes::StillThread& thread, Habits& habits);

  Architecture architecture_;
  sampling::Session& session_;
  runtimes::Runtimes& runtimes_;
  CatchUp catch_up_;
  LiveMemory memory_;
  ThreadState state_;
  sampling::WalkedStack stack_;
};

}  // namespace flamekit
