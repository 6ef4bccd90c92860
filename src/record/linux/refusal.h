// Says why the kernel refused an event or a process, and what would make it agree. Nothing is
// changed here.
#pragma once

#include "base/error.h"
#include "model/diagnostics.h"
#include "record/linux/kernel.h"

namespace flamekit {

struct Refusal {
  std::string_view event;
  pid_t thread = 0;
  bool needs_kernel = false;  // the event is no use if it counts only in user mode
  int error = 0;
};

// Perf events cannot be had as they were asked for.
class Refused : public Error {
 public:
  Refused(const std::string& what, const std::string& cause_and_cure)
      : Error(what + ": " + cause_and_cure), cause_start_(what.size() + 2) {}

  std::string cause_and_cure() const { return what() + cause_start_; }

 private:
  size_t cause_start_;
};

[[noreturn]] void throw_refusal(const Kernel& kernel, const Refusal& refusal);

// Why ptrace cannot have the process, and the cure.
std::string explain_untraceable(const Kernel& kernel, pid_t pid);
void report_untraceable(pid_t pid, Diagnostics& diagnostics);

}  // namespace flamekit
