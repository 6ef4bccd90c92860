// Adds Ruby's frames to the samples of one process, whose VM has been found.
#pragma once

#include "record/runtimes/ruby/loops.h"
#include "record/runtimes/ruby/threads.h"
#include "record/runtimes/ruby/weaver.h"
#include "record/runtimes/runtime.h"

namespace flamekit::runtimes::ruby {

class Stacks {
 public:
  Stacks(const Vm& vm, sampling::Session& session, Weaver weaver)
      : vm_(vm),
        threads_(vm_),
        control_frames_(vm_, session),
        loops_(*vm.layout),
        weaver_(std::move(weaver)) {}
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;

  void add_frames(const StillThread& thread, std::vector<sampling::WalkedFrame>& frames);

 private:
  bool append_resumers(ProcessMemory& memory, Fiber fiber);

  Vm vm_;
  Threads threads_;
  ControlFrames control_frames_;
  Loops loops_;
  Weaver weaver_;
  std::vector<RubyFrame> ruby_;
  std::vector<sampling::WalkedFrame> native_;
};

}  // namespace flamekit::runtimes::ruby
