#include "record/subject.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <thread>

#include "base/error.h"
#include "io/process.h"
#include "io/system.h"
#include "record/processes.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

// Only calls that are safe between fork and exec.
[[noreturn]] void run_when_told(int gate, int exec_result, char* const* arguments,
                                char* const* variables) {
  constexpr int kCannotRun = 127;
  end_with_parent();
  char go = 0;
  if (read(gate, &go, 1) != 1) _exit(kCannotRun);  // the parent gave up
  for (const int signal : kWriteFailureSignals) (void)std::signal(signal, SIG_DFL);
  Environment::install(variables);
  execvp(arguments[0], arguments);
  const int error = errno;
  _exit(write(exec_result, &error, sizeof error) > 0 ? kCannotRun : 1);
}

int64_t nanoseconds_in(timeval time) {
  return time.tv_sec * 1'000'000'000 + int64_t{time.tv_usec} * 1000;
}

void signal_each(const std::vector<pid_t>& pids, int signal) {
  for (const pid_t pid : pids) kill(pid, signal);
}

}  // namespace

CommandUsage usage_in(const rusage& usage) {
#ifdef __APPLE__
  constexpr int64_t kBytesInUnit = 1;
#else
  constexpr int64_t kBytesInUnit = 1024;
#endif
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-union-access): glibc keeps it in a union
  const int64_t peak = usage.ru_maxrss;
  return {nanoseconds_in(usage.ru_utime) + nanoseconds_in(usage.ru_stime), peak * kBytesInUnit};
}

void allow_many_descriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

Subject::Subject(const RecordRequest& request, const Environment& environment)
    : pids_(request.pids), referee_(request.referee) {
  if (!request.command.empty()) fork_gated(request.command, environment);
}

Subject::~Subject() {
  if (!is_command() || status_) return;
  signal_each(with_descendants(pids_), SIGKILL);
  waitpid(pids_.front(), nullptr, 0);
}

void Subject::fork_gated(const std::vector<std::string>& command, const Environment& environment) {
  if (command.front().empty()) throw UsageError("the command's name is empty");
  const ArgumentVector arguments(command);
  const ArgumentVector variables(environment.entries());
  Pipe gate = open_pipe(command.front());
  Pipe exec_result = open_pipe(command.front());
  const pid_t child = fork();
  if (child < 0) throw_system_error(command.front(), "run");
  if (child == 0) {
    close(gate.write_end.descriptor());
    run_when_told(gate.read_end.descriptor(), exec_result.write_end.descriptor(), arguments.data(),
                  variables.data());
  }
  pids_ = {child};
  on_signal_.emplace([child] { signal_each(with_descendants({child}), SIGKILL); });
  program_ = command.front();
  gate_ = std::move(gate.write_end);
  exec_result_ = std::move(exec_result.read_end);
}

void Subject::start() {
  if (referee_ != nullptr) referee_->give_start(pids_.front());
  open_gate();
}

void Subject::open_gate() {
  if (!is_command()) return;
  gate_.write("!");
  int error = 0;
  if (exec_result_.read({reinterpret_cast<char*>(&error), sizeof error}) == 0) return;
  errno = error;
  throw_system_error(program_, "run");
}

void Subject::start_paused() {
  open_gate();
  if (is_command()) kill(pids_.front(), SIGSTOP);
}

void Subject::resume() {
  if (referee_ != nullptr) referee_->give_start(pids_.front());
  if (is_command()) kill(pids_.front(), SIGCONT);
}

bool Subject::has_ended() {
  if (!is_command()) return !pids_.empty() && std::ranges::none_of(pids_, is_running);
  if (status_) return true;
  // A sampler that holds the command hears of its stops by the same call, so this only looks.
  siginfo_t news{};
  waitid(P_PID, static_cast<id_t>(pids_.front()), &news, WEXITED | WNOHANG | WNOWAIT);
  if (news.si_pid == 0 || news.si_code == CLD_TRAPPED || news.si_code == CLD_STOPPED) return false;
  int status = 0;
  rusage usage{};
  wait4(pids_.front(), &status, 0, &usage);
  status_ = exit_status_of(status);
  cpu_nanoseconds_ = usage_in(usage).cpu_nanoseconds;
  on_signal_.reset();
  if (referee_ != nullptr) referee_->note_end(*status_, usage_in(usage));
  return true;
}

bool Subject::ends_within(std::chrono::milliseconds time, std::vector<pid_t>& others,
                          const std::function<void()>& meanwhile) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (true) {
    std::erase_if(others, std::not_fn(is_running));
    if (has_ended() && others.empty()) return true;
    if (std::chrono::steady_clock::now() >= deadline) return false;
    meanwhile();
    std::this_thread::sleep_for(2ms);
  }
}

int Subject::finish(const std::function<void()>& meanwhile) {
  if (!is_command()) return 0;
  std::vector<pid_t> family;
  // Ctrl-C at a terminal reaches the command too, which may need a moment.
  if (ends_within(100ms, family, meanwhile)) return *status_;
  // A shell does not pass the signal on, and would leave its programs running.
  family = with_descendants(pids_);
  signal_each(family, SIGTERM);
  signal_each(family, SIGCONT);
  if (!ends_within(5s, family, meanwhile)) signal_each(family, SIGKILL);
  ends_within(5s, family, meanwhile);
  return 0;
}

}  // namespace flamekit
