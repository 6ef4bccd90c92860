#include "cli/exploring/recorder_process.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "base/error.h"
#include "io/process.h"

namespace flamekit::cli {
namespace {

using namespace std::chrono_literals;

struct Forwarding {
  std::atomic<pid_t> recorder = 0;
  std::atomic<bool> has_stopped_it = false;
};

// A signal handler can reach nothing else.
Forwarding& forwarding() {
  static constinit Forwarding state;
  return state;
}

// The terminal's two keys reach the command too, as they do without the screen.
void forward_signal(int signal) {
  const int earlier_error = errno;
  const pid_t recorder = forwarding().recorder;
  if (recorder != 0) kill(signal == SIGINT || signal == SIGQUIT ? -recorder : recorder, signal);
  if (signal != SIGUSR2) forwarding().has_stopped_it = true;
  errno = earlier_error;
}

void forward_signals_to(pid_t recorder) {
  forwarding().recorder = recorder;
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN && signal == SIGHUP) continue;  // under nohup
    action.sa_handler = forward_signal;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

struct PseudoTerminal {
  File outer;
  File inner;
};

// It is like the user's, but leaves what is printed as it is, for the user's to work on later.
PseudoTerminal open_terminal_like(const File& model) {
  constexpr const char* kName = "a terminal for the command";
  File outer(posix_openpt(O_RDWR | O_NOCTTY), kName);
  const int descriptor = outer.descriptor();
  if (descriptor < 0 || grantpt(descriptor) != 0 || unlockpt(descriptor) != 0)
    throw_system_error(kName, "open");
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  fcntl(descriptor, F_SETFL, O_NONBLOCK);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other thread yet
  File inner(open(ptsname(descriptor), O_RDWR | O_NOCTTY | O_CLOEXEC), kName);
  if (inner.descriptor() < 0) throw_system_error(kName, "open");
  termios modes{};
  winsize size{};
  tcgetattr(inner.descriptor(), &modes);
  modes.c_oflag &= ~tcflag_t{OPOST};
  tcsetattr(inner.descriptor(), TCSANOW, &modes);
  if (ioctl(model.descriptor(), TIOCGWINSZ, &size) == 0) ioctl(descriptor, TIOCSWINSZ, &size);
  return {std::move(outer), std::move(inner)};
}

// A stream that goes to a file or a pipe stays as it is. If the watcher dies, the new terminal
// hangs up, which ends the recording in good order.
void move_to_terminal(const File& terminal) {
  setsid();
  ioctl(terminal.descriptor(), TIOCSCTTY, 0);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (isatty(stream) != 0) dup2(terminal.descriptor(), stream);
  }
}

}  // namespace

std::variant<std::unique_ptr<RecorderProcess>, GlimpseSender> RecorderProcess::split_off(
    const File& terminal) {
  PseudoTerminal own = open_terminal_like(terminal);
  Pipe glimpses = open_pipe("the recorder");
  const pid_t child = fork();
  if (child < 0) throw_system_error("the recorder", "start");
  if (child == 0) {
    move_to_terminal(own.inner);
    return GlimpseSender(std::move(glimpses.write_end));
  }
  return std::make_unique<RecorderProcess>(child, std::move(own.outer),
                                           std::move(glimpses.read_end), terminal);
}

RecorderProcess::RecorderProcess(pid_t pid, File own_terminal, File glimpses,
                                 const File& users_terminal)
    : pid_(pid),
      own_terminal_(std::move(own_terminal)),
      users_terminal_(fcntl(users_terminal.descriptor(), F_DUPFD_CLOEXEC, 3), "the terminal"),
      glimpses_(std::move(glimpses)),
      keeper_([this] { keep_output(); }) {
  (void)std::signal(SIGCHLD, SIG_DFL);  // or its status would be lost
  forward_signals_to(pid);
}

RecorderProcess::~RecorderProcess() {
  is_over_ = true;
  if (keeper_.joinable()) keeper_.join();
}

// Programs that outlive the command may keep the terminal open, and print without end.
void RecorderProcess::keep_output() {
  constexpr int kMostLastReads = 64;
  std::array<char, 65536> block{};
  for (int last_reads = 0; last_reads < kMostLastReads;) {
    const bool is_over = is_over_;
    const ssize_t size = is_readable_within(own_terminal_, is_over ? 0ms : 20ms)
                             ? read(own_terminal_.descriptor(), block.data(), block.size())
                             : 0;
    if (size <= 0 && is_over) return;
    if (size < 0) std::this_thread::sleep_for(20ms);  // nobody has it open
    if (size <= 0) continue;
    if (is_over) ++last_reads;
    const ssize_t kept =
        std::max<ssize_t>(pwrite(output_.descriptor(), block.data(), static_cast<size_t>(size),
                                 static_cast<off_t>(kept_bytes_)),
                          0);
    kept_bytes_ += static_cast<uint64_t>(kept);
    lost_bytes_ += static_cast<uint64_t>(size - kept);
  }
}

std::string RecorderProcess::latest_output() const {
  constexpr uint64_t kMostBytes = 64 << 10;
  const uint64_t size = kept_bytes_;
  std::string text = output_.read_at(size - std::min(size, kMostBytes), std::min(size, kMostBytes));
  if (size > kMostBytes) text.erase(0, text.find('\n') + 1);
  return text;
}

void RecorderProcess::type(std::string_view text) const {
  std::ignore = write(own_terminal_.descriptor(), text.data(), text.size());
}

// The kernel drops SIGTSTP for a group that no shell watches over.
void RecorderProcess::set_suspended(bool is_suspended) const {
  if (!status_) kill(-pid_, is_suspended ? SIGSTOP : SIGCONT);
}

void RecorderProcess::stop() const {
  if (!status_) kill(pid_, SIGTERM);
}

bool RecorderProcess::was_signalled() { return forwarding().has_stopped_it; }

std::optional<int> RecorderProcess::status() {
  int wait_status = 0;
  if (!status_ && waitpid(pid_, &wait_status, WNOHANG) > 0) {
    forwarding().recorder = 0;
    status_ = exit_status_of(wait_status);
  }
  return status_;
}

void RecorderProcess::pass_on_output() {
  constexpr uint64_t kBlockBytes = 1 << 20;
  for (const uint64_t end = kept_bytes_; passed_bytes_ < end;) {
    const std::string block =
        output_.read_at(passed_bytes_, std::min(kBlockBytes, end - passed_bytes_));
    passed_bytes_ += block.size();
    try {
      users_terminal_.write(block);
    } catch (const Error&) {
      passed_bytes_ = end;  // it has hung up, and the recording still has to be saved
    }
  }
}

uint64_t RecorderProcess::pass_on_last_output() {
  is_over_ = true;
  keeper_.join();
  pass_on_output();
  return lost_bytes_;
}

}  // namespace flamekit::cli
