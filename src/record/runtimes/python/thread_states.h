// Finds the states that CPython keeps for a thread: one for each interpreter that it is in.
//
// A state is the thread's if its frames are run from the thread's stack. The ids in a state would
// not do: 3.10 has none of the kernel's, a pid namespace has others than ours, and a state may be
// made by one thread and used by another.
#pragma once

#include "record/runtimes/python/frame_chain.h"
#include "record/runtimes/runtime.h"

namespace flamekit::runtimes::python {

class ThreadStates {
 public:
  // `runtime` is the address of `_PyRuntime`.
  ThreadStates(const Layout& layout, uint64_t runtime)
      : layout_(layout), runtime_(runtime), chain_(layout) {}

  // Those that the thread had before and that have frames now, innermost first. Both kinds of
  // result last until the next call.
  std::span<const uint64_t> recall(const StillThread& thread,
                                   std::span<const sampling::WalkedFrame> native);

  // Looks through all the states of the process, which costs a few pages for each. So it gives
  // nothing, most of the time, if that keeps being in vain and the thread is not sure to have one.
  std::span<const uint64_t> search(const StillThread& thread,
                                   std::span<const sampling::WalkedFrame> native, bool is_sure);

 private:
  struct Known {
    std::vector<uint64_t> states;
    uint64_t vain_searches = 0;  // in a row
  };

  void list_all(ProcessMemory& memory);
  void keep_running(ProcessMemory& memory, std::span<const sampling::WalkedFrame> native);

  const Layout& layout_;
  uint64_t runtime_;
  FrameChain chain_;
  HashMap<int32_t, Known> threads_;
  std::vector<uint64_t> states_;
  std::vector<std::pair<uint64_t, uint64_t>> hosts_and_states_;
};

}  // namespace flamekit::runtimes::python
