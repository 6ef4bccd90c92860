#include "io/isolation.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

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

}  // namespace

std::optional<std::string> run_isolated(const std::function<std::string()>& work) {
  const std::string name = "a helper process";
  Pipe pipe = open_pipe(name);
  const pid_t child = fork();
  if (child < 0) throw_system_error(name, "start");
  if (child == 0) {
    pipe.read_end = File();  // so that writing fails, and does not wait, if the parent is gone
    work_and_exit([&] {
      prepare_to_die_quietly();
      pipe.write_end.write(answer_of(work));
    });
  }
  pipe.write_end.close();
  std::optional<OnFatalSignal> on_signal([child] { kill(child, SIGKILL); });
  std::string answer = pipe.read_end.read_to_end();
  on_signal.reset();
  if (await_status(child) != 0 || answer.empty()) return std::nullopt;
  const char mark = answer.back();
  answer.pop_back();
  if (mark == kErrorMark) throw Error(answer);
  return answer;
}

CpuLimit::CpuLimit(uint64_t seconds) { set_cpu_timer(seconds); }

CpuLimit::~CpuLimit() { set_cpu_timer(0); }

}  // namespace flamekit
