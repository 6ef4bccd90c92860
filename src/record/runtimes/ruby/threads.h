// Finds what a native thread is running: which of Ruby's threads, and which fibers.
//
// It goes by the stack pointer. That is known even of a thread that sleeps, and unlike the ids that
// Ruby keeps it is right after a fork, in a container, and where threads share native ones.
#pragma once

#include "base/hash.h"
#include "record/runtimes/ruby/objects.h"

namespace flamekit::runtimes::ruby {

struct Fiber {
  uint64_t address = 0;  // of its context
  ExecutionContext context{};
};

class Threads {
 public:
  explicit Threads(const Vm& vm) : vm_(vm) {}

  // Nothing for a thread that is not one of Ruby's.
  std::optional<Fiber> running(ProcessMemory& memory, int32_t tid, uint64_t stack_pointer);

  // The one that waits in `Fiber#resume` or `Enumerator#next` for this one.
  std::optional<Fiber> resumer_of(ProcessMemory& memory, const Fiber& fiber,
                                  const JumpBuffers& buffers) const;

  bool is_on_stack_of(ProcessMemory& memory, const Fiber& fiber, uint64_t address) const;

 private:
  struct Binding {
    uint64_t thread = 0;
    uint64_t native = 0;
  };

  bool is_thread(ProcessMemory& memory, uint64_t address) const;
  std::optional<Fiber> fiber_of(ProcessMemory& memory, uint64_t thread) const;
  std::vector<uint64_t> list_threads(ProcessMemory& memory) const;

  const Vm& vm_;
  HashMap<int32_t, Binding> bindings_;
};

}  // namespace flamekit::runtimes::ruby
