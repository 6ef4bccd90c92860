#include "record/keeping/background_work.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "io/process.h"

namespace flamekit {
namespace {

// The exit status would not do: it is lost where SIGCHLD is ignored.
constexpr char kAnswerIsWhole = '\n';

void leave_signals_to_other_threads() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

std::optional<std::string> await_answer(pid_t copy, File& pipe) {
  std::string answer = pipe.read_to_end();
  await_status(copy);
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
    if (copy == 0) work_and_exit([&] { pipe.write_end.write(work() + kAnswerIsWhole); });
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
