// The registers of a thread that ptrace has stopped, and all that depends on the processor.
#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <array>
#include <optional>

#include "symbols/unwinder.h"

namespace flamekit {

// A system call that the thread is about to return from.
struct SystemCall {
  int64_t number = 0;
  std::array<uint64_t, 4> arguments{};
  int64_t result = 0;
};

class Registers {
 public:
  // Nothing for a 32-bit program, or on a processor that flamekit cannot unwind.
  static std::optional<Registers> of(pid_t thread);
  void store(pid_t thread) const;

  void fill(ThreadState& state) const;
  uint64_t thread_pointer() const;

  // Never on arm64, where the kernel has by now forgotten the call and its first argument.
  std::optional<SystemCall> system_call() const;
  void set_result(int64_t result);

  // Steps back, so that the thread makes the call again with these arguments.
  void repeat(const SystemCall& call);

 private:
#if defined(__x86_64__) || defined(__aarch64__)
  user_regs_struct values_{};
#else
  std::array<uint64_t, 1> values_{};
#endif
#ifdef __aarch64__
  uint64_t thread_pointer_ = 0;
#endif
};

}  // namespace flamekit
