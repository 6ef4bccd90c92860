#include "terminal/screen/restorer.h"

#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <tuple>

#include "io/system.h"

namespace flamekit::terminal {
namespace {

// Those that OnFatalSignal does not hear of.
constexpr int kOtherDeaths[] = {SIGILL,  SIGTRAP, SIGABRT, SIGBUS,    SIGFPE,  SIGUSR1,
                                SIGSEGV, SIGUSR2, SIGALRM, SIGVTALRM, SIGPROF, SIGSYS};

struct SavedTerminal {
  int descriptor = -1;
  termios modes{};
  std::array<char, 256> undoing{};
  size_t undoing_size = 0;
  struct sigaction on_bus_error{};
  std::atomic<bool> is_changed = false;
  std::atomic<bool> is_to_suspend = false;
  std::atomic<bool> has_resumed = false;
};

// A signal handler can reach nothing else.
SavedTerminal& saved_terminal() {
  static constinit SavedTerminal saved;
  return saved;
}

// Only calls that are safe in a handler.
void restore_terminal() {
  SavedTerminal& saved = saved_terminal();
  if (!saved.is_changed.exchange(false)) return;
  (void)std::signal(SIGTTOU, SIG_IGN);
  std::ignore = write(saved.descriptor, saved.undoing.data(), saved.undoing_size);
  tcsetattr(saved.descriptor, TCSAFLUSH, &saved.modes);
}

void restore_and_die(int signal) {
  restore_terminal();
  (void)std::signal(signal, SIG_DFL);
  (void)raise(signal);
}

// The reader of binaries has a handler that survives some, and gives the signal back for the rest.
void restore_unless_survived(int signal, siginfo_t* cause, void* context) {
  saved_terminal().on_bus_error.sa_sigaction(signal, cause, context);
  struct sigaction now{};
  sigaction(signal, nullptr, &now);
  if (now.sa_handler == SIG_DFL) restore_terminal();
}

void watch_handled_bus_errors() {
  struct sigaction action{};
  sigaction(SIGBUS, nullptr, &action);
  if ((action.sa_flags & SA_SIGINFO) == 0) return;
  saved_terminal().on_bus_error = action;
  action.sa_sigaction = restore_unless_survived;
  sigaction(SIGBUS, &action, nullptr);
}

void hear_job_control(int signal) {
  (signal == SIGTSTP ? saved_terminal().is_to_suspend : saved_terminal().has_resumed) = true;
}

}  // namespace

Restorer::Restorer(int terminal, std::string_view undoing) : on_signal_(restore_terminal) {
  SavedTerminal& saved = saved_terminal();
  saved.descriptor = terminal;
  tcgetattr(terminal, &saved.modes);
  saved.undoing_size = undoing.copy(saved.undoing.data(), saved.undoing.size());
  watch_handled_bus_errors();
  for (const int signal : kOtherDeaths) take(signal, restore_and_die);
  for (const int signal : own_fatal_signals()) take(signal, restore_and_die);
  for (const int signal : {SIGTSTP, SIGCONT}) take(signal, hear_job_control);
}

Restorer::~Restorer() {
  set_changed(false);
  for (const int signal : taken_) (void)std::signal(signal, SIG_DFL);
}

void Restorer::take(int signal, void (*handler)(int)) {
  struct sigaction action{};
  if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
  taken_.push_back(signal);
}

void Restorer::set_changed(bool is_changed) { saved_terminal().is_changed = is_changed; }

bool Restorer::take_request_to_suspend() { return saved_terminal().is_to_suspend.exchange(false); }

bool Restorer::take_news_of_resuming() { return saved_terminal().has_resumed.exchange(false); }

void Restorer::suspend() {
  struct sigaction ours{};
  const struct sigaction usual{};
  sigaction(SIGTSTP, &usual, &ours);
  (void)raise(SIGTSTP);
  sigaction(SIGTSTP, &ours, nullptr);
}

}  // namespace flamekit::terminal
