#include "io/isolation.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/error.h"
#include "io/process.h"
#include "io/system.h"

namespace flamekit {
namespace {

// The last byte of an answer says what it is. A child that dies while it writes has its status.
constexpr char kResultMark = 'R';
constexpr char kErrorMark = 'E';

void set_cpu_timer(uint64_t seconds) {
  itimerval timer{};
  timer.it_value.tv_sec = static_cast<time_t>(seconds);
  setitimer(ITIMER_PROF, &timer, nullptr);
}

void prepare_to_die_quietly() {
  end_with_parent();
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGPROF, SIG_DFL);
  const File nowhere(open("/dev/null", O_WRONLY), "/dev/null");
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere.descriptor(), stream);
}

std::string answer_of(const std::function<std::string()>& work) {
  try {
    return work() + kResultMark;
  } catch (const Error& error) {
    return std::string(error.what()) + kErrorMark;
  }
}

// It must not unwind: the destructors further up would remove the parent's files.
[[noreturn]] void be_the_child(const std::function<std::string()>& work, File& pipe) {
  try {
    prepare_to_die_quietly();
    pipe.write(answer_of(work));
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

}  // namespace

std::optional<std::string> run_isolated(const std::function<std::string()>& work) {
  const std::string name = "a helper process";
  auto [from_child, to_parent] = open_pipe(name);
  const pid_t child = fork();
  if (child < 0) throw_system_error(name, "start");
  if (child == 0) {
    from_child = File();  // so that writing fails, and does not wait, if the parent is gone
    be_the_child(work, to_parent);
  }
  to_parent.close();
  std::optional<OnFatalSignal> on_signal([child] { kill(child, SIGKILL); });

  std::string answer;
  std::array<char, 16384> chunk{};
  while (const size_t count = from_child.read(chunk)) answer.append(chunk.data(), count);
  on_signal.reset();
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (status != 0 || answer.empty()) return std::nullopt;
  const char mark = answer.back();
  answer.pop_back();
  if (mark == kErrorMark) throw Error(answer);
  return answer;
}

CpuLimit::CpuLimit(uint64_t seconds) { set_cpu_timer(seconds); }

CpuLimit::~CpuLimit() { set_cpu_timer(0); }

}  // namespace flamekit
