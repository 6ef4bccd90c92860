#include "linux/held_program.h"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <thread>

#include "base/text.h"
#include "record/linux/ptrace/registers.h"
#include "record/linux/threads.h"
#include "targets.h"

namespace flamekit::test {

std::vector<std::string> found_on_path(std::vector<std::string> command) {
  const std::optional<std::string> path = find_program(command.front());
  require(path.has_value(), "the program is installed", command.front());
  command.front() = *path;
  return command;
}

HeldProgram::HeldProgram(const std::vector<std::string>& command)
    : process_(found_on_path(command)) {
  std::string line;
  for (char byte = 0; process_.read({&byte, 1}) == 1 && byte != '\n';) line += byte;
  pid_ = parse_integer<pid_t>(line).value_or(0);
  require(pid_ > 0, "the program prints its pid", line);
  // A thread says that it has arrived just before it does.
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  for (const pid_t tid : threads_of(pid_)) hold(tid);
  require(!threads_.empty(), "ptrace is allowed");
}

void HeldProgram::hold(pid_t tid) {
  // One of the runtime's own threads may have ended meanwhile.
  if (ptrace(PTRACE_SEIZE, tid, nullptr, uintptr_t{PTRACE_O_EXITKILL}) != 0) return;
  ptrace(PTRACE_INTERRUPT, tid, nullptr, nullptr);
  while (waitpid(tid, nullptr, __WALL) < 0 && errno == EINTR) {
  }
  if (const std::optional<Registers> registers = Registers::of(tid)) {
    registers->fill(threads_.emplace_back(Thread{tid}).state);
  }
}

// The end of a process is not reported before its tracer has heard of each other thread's.
HeldProgram::~HeldProgram() {
  kill(pid_, SIGKILL);
  for (const Thread& thread : threads_) {
    if (thread.tid != pid_) waitpid(thread.tid, nullptr, __WALL);
  }
}

}  // namespace flamekit::test
