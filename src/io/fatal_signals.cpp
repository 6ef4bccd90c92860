#include "io/fatal_signals.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <future>
#include <system_error>
#include <thread>
#include <vector>

namespace flamekit {
namespace {

constexpr int kFatalSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};

// A handler may call next to nothing, so it only wakes a thread that does the work.
class Janitor {
 public:
  // Never destroyed, since a signal may come while the process exits.
  static Janitor& instance() {
    // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): handlers get no argument
    static auto* const janitor = new Janitor;
    return *janitor;
  }

  std::unique_lock<std::recursive_mutex> hold() {
    std::unique_lock lock(mutex_);
    if (is_awake_) take_unhandled_signals();
    return lock;
  }

  std::vector<const std::function<void()>*> chores;  // under `hold`

 private:
  Janitor() {
    if (pipe(bell_.data()) != 0) return;
    for (const int end : bell_) fcntl(end, F_SETFD, FD_CLOEXEC);
    try {
      std::thread([this] { tidy_when_rung(); }).detach();
      // A thread that is starting may hold the allocator's lock, which a fork would copy locked.
      started_.get_future().wait();
      is_awake_ = true;
    } catch (const std::system_error&) {
      // The system has no thread to give, so signals stay as they are.
    }
  }

  static void take_unhandled_signals() {
    for (const int signal : kFatalSignals) {
      struct sigaction action{};
      if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
      action.sa_handler = ring;
      action.sa_flags = SA_RESTART;
      sigaction(signal, &action, nullptr);
    }
  }

  static void ring(int signal) {
    const Janitor& janitor = instance();
    const int earlier_error = errno;
    const bool is_forked_copy = getpid() != janitor.process_;
    if (is_forked_copy || write(janitor.bell_[1], &signal, sizeof signal) < 0) die_of(signal);
    errno = earlier_error;
  }

  static void die_of(int signal) {
    (void)std::signal(signal, SIG_DFL);
    kill(getpid(), signal);
  }

  // The lock is never given back, so other threads stop before they make anything new.
  void tidy_when_rung() {
    started_.set_value();
    int signal = 0;
    while (read(bell_[0], &signal, sizeof signal) < 0 && errno == EINTR) {
    }
    mutex_.lock();
    for (size_t i = chores.size(); i-- > 0;) (*chores[i])();
    die_of(signal);
  }

  const pid_t process_ = getpid();
  std::array<int, 2> bell_{};
  std::promise<void> started_;
  bool is_awake_ = false;
  std::recursive_mutex mutex_;
};

}  // namespace

OnFatalSignal::OnFatalSignal(std::function<void()> tidy) : tidy_(std::move(tidy)) {
  const auto postponed = postpone_fatal_signals();
  Janitor::instance().chores.push_back(&tidy_);
}

OnFatalSignal::~OnFatalSignal() {
  const auto postponed = postpone_fatal_signals();
  std::erase(Janitor::instance().chores, &tidy_);
}

std::unique_lock<std::recursive_mutex> postpone_fatal_signals() {
  return Janitor::instance().hold();
}

}  // namespace flamekit
