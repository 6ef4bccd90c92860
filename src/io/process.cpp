#include "io/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/text.h"
#include "io/scratch_folder.h"

namespace flamekit {
namespace {

File close_on_exec(int descriptor, const std::string& name) {
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return {descriptor, name};
}

// Input through a file, unlike a pipe, cannot deadlock with a child that is waiting to write.
File stage_input(std::string_view input, const std::string& name) {
  if (input.empty()) return File::open_for_reading("/dev/null");
  File file = File::temporary(name);
  file.write(input);
  file.rewind();
  return file;
}

// `streams` become the child's standard input, output and error; it inherits any that are left out.
pid_t spawn(const std::vector<std::string>& command, std::initializer_list<const File*> streams,
            bool has_own_group, const Environment& environment) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int descriptor = STDIN_FILENO;
  for (const File* stream : streams) {
    posix_spawn_file_actions_adddup2(&actions, stream->descriptor(), descriptor++);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t ignored_by_us;
  sigemptyset(&ignored_by_us);
  for (const int signal : kWriteFailureSignals) sigaddset(&ignored_by_us, signal);
  posix_spawnattr_setsigdefault(&attributes, &ignored_by_us);
  const int flags = POSIX_SPAWN_SETSIGDEF | (has_own_group ? POSIX_SPAWN_SETPGROUP : 0);
  posix_spawnattr_setflags(&attributes, static_cast<short>(flags));

  pid_t pid = -1;
  const int error =
      posix_spawn(&pid, command.front().c_str(), &actions, &attributes,
                  ArgumentVector(command).data(), ArgumentVector(environment.entries()).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw_system_error(command.front(), "run");
  return pid;
}

}  // namespace

std::optional<std::string> find_program(std::string_view name) {
  const char* const search_path = std::getenv("PATH");
  for (const std::string_view folder : split(search_path != nullptr ? search_path : "", ":")) {
    if (folder.empty()) continue;
    std::filesystem::path candidate = std::filesystem::path(folder) / name;
    std::error_code error;
    if (is_regular_file(candidate, error) && access(candidate.c_str(), X_OK) == 0) return candidate;
  }
  return std::nullopt;
}

Pipe open_pipe(const std::string& name) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw_system_error(name, "run");
  return {close_on_exec(ends[0], name), close_on_exec(ends[1], name)};
}

bool is_readable_within(const File& pipe, std::chrono::milliseconds time) {
  pollfd watched{.fd = pipe.descriptor(), .events = POLLIN};
  return poll(&watched, 1, static_cast<int>(std::clamp<int64_t>(time.count(), 0, INT_MAX))) > 0;
}

ArgumentVector::ArgumentVector(std::vector<std::string> words) : words_(std::move(words)) {
  for (std::string& word : words_) pointers_.push_back(word.data());
  pointers_.push_back(nullptr);
}

int await_status(pid_t child) {
  int wait_status = 0;
  while (waitpid(child, &wait_status, 0) < 0 && errno == EINTR) {
  }
  return wait_status;
}

void work_and_exit(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    _exit(1);
  }
  _exit(0);
}

int exit_status_of(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

Process::Process(const std::vector<std::string>& command, std::string_view input) {
  const File child_input = stage_input(input, command.front());
  Pipe output = open_pipe(command.front());
  start(command, {&child_input, &output.write_end}, /*has_own_group=*/false,
        Environment::of_this_process());
  output_ = std::move(output.read_end);
}

void launch(const std::vector<std::string>& command) {
  const File nothing(open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null");
  spawn(command, {&nothing, &nothing, &nothing}, /*has_own_group=*/true,
        Environment::of_this_process());
}

Process::Process(const std::vector<std::string>& command, const OutputFiles& files,
                 const Environment& environment) {
  const File input = stage_input({}, command.front());
  const File output = create_private(files.standard_output);
  const File errors = create_private(files.standard_error);
  start(command, {&input, &output, &errors}, /*has_own_group=*/true, environment);
}

void Process::start(const std::vector<std::string>& command,
                    std::initializer_list<const File*> streams, bool has_own_group,
                    const Environment& environment) {
  const auto postponed = postpone_fatal_signals();
  pid_ = spawn(command, streams, has_own_group, environment);
  kill_target_ = has_own_group ? -pid_ : pid_;
  on_signal_.emplace([target = kill_target_] { kill(target, SIGKILL); });
}

// Its pid is now free for another process.
int Process::ended(int wait_status) {
  on_signal_.reset();
  return *(status_ = exit_status_of(wait_status));
}

Process::~Process() {
  if (status_) return;
  kill(kill_target_, SIGKILL);
  wait();
}

void Process::interrupt() const {
  if (!status_) kill(pid_, SIGINT);
}

std::optional<int> Process::status() {
  int wait_status = 0;
  if (!status_ && waitpid(pid_, &wait_status, WNOHANG) > 0) ended(wait_status);
  return status_;
}

int Process::wait() { return status_ ? *status_ : ended(await_status(pid_)); }

}  // namespace flamekit
