#include "record/keeping/background_work.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "io/process.h"

namespace flamekit {
namespace {

// The exit status would not do: it is lost where SIGCHLD is ignored.
constexpr char kAnswerIsWhole = '\n';

// No destructor may run here: each would tidy up what the original still uses.
[[noreturn]] void work_and_exit(const std::function<std::string()>& work, File& answer) {
  try {
    answer.write(work() + kAnswerIsWhole);
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

void leave_signals_to_other_threads() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

std::optional<std::string> await_answer(pid_t copy, File& pipe) {
  std::string answer;
  std::array<char, 4096> block{};
  while (const size_t size = pipe.read(block)) answer.append(block.data(), size);
  waitpid(copy, nullptr, 0);
  if (!answer.ends_with(kAnswerIsWhole)) return std::nullopt;
  answer.pop_back();
  return answer;
}

}  // namespace

// A thread of its own is the copy's parent. A sampler takes the children of the main thread for
// orphans of the program, and would record them.
BackgroundWork::BackgroundWork(const std::function<std::string()>& work) {
  constexpr std::string_view kName = "a process to write with";
  std::promise<int> forked;
  std::future<int> fork_error = forked.get_future();
  auto run = [&work, pipe = open_pipe(std::string(kName)), forked = std::move(forked)]() mutable {
    const pid_t copy = fork();
    if (copy == 0) work_and_exit(work, pipe.write_end);
    leave_signals_to_other_threads();
    forked.set_value(copy < 0 ? errno : 0);
    pipe.write_end.close();
    return copy < 0 ? std::nullopt : await_answer(copy, pipe.read_end);
  };
  try {
    answer_ = std::async(std::launch::async, std::move(run));
    errno = fork_error.get();
  } catch (const std::system_error& no_thread) {
    errno = no_thread.code().value();
  }
  if (errno != 0) throw_system_error(kName, "start");
}

}  // namespace flamekit
