// A real program that is started and then held still for good, so that its memory never changes.
#pragma once

#include <vector>

#include "io/process.h"
#include "symbols/unwinder.h"

namespace flamekit::test {

// The command with the path of its program, which is the first of that name on PATH.
std::vector<std::string> found_on_path(std::vector<std::string> command);

class HeldProgram {
 public:
  struct Thread {
    pid_t tid = 0;
    ThreadState state;
  };

  // The program prints its pid when it is ready. It ends with us, even if we crash.
  explicit HeldProgram(const std::vector<std::string>& command);
  HeldProgram(const HeldProgram&) = delete;
  HeldProgram& operator=(const HeldProgram&) = delete;
  ~HeldProgram();

  pid_t pid() const { return pid_; }
  const std::vector<Thread>& threads() const { return threads_; }

 private:
  void hold(pid_t tid);

  Process process_;
  pid_t pid_ = 0;
  std::vector<Thread> threads_;
};

}  // namespace flamekit::test
