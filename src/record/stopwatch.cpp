#include "record/stopwatch.h"

#include <algorithm>
#include <atomic>
#include <csignal>

namespace flamekit {
namespace {

struct SignalsHeard {
  std::atomic<bool> stop = false;
  std::atomic<bool> snapshot = false;
};

// A signal handler can reach nothing else.
SignalsHeard& signals_heard() {
  static constinit SignalsHeard heard;
  return heard;
}

void hear_signal(int signal) {
  (signal == SIGUSR2 ? signals_heard().snapshot : signals_heard().stop) = true;
}

}  // namespace

Stopwatch::Stopwatch(std::optional<std::chrono::milliseconds> duration) : duration_(duration) {
  hear_signals();
}

void Stopwatch::hear_signals() {
  struct sigaction action{};
  action.sa_handler = hear_signal;
  action.sa_flags = SA_RESTART;  // `poll` and sleeping return at once all the same
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR2}) {
    struct sigaction earlier{};
    sigaction(signal, nullptr, &earlier);
    const bool is_under_nohup = signal == SIGHUP && earlier.sa_handler == SIG_IGN;
    if (!is_under_nohup) sigaction(signal, &action, nullptr);
  }
}

bool Stopwatch::was_interrupted() { return signals_heard().stop; }

bool Stopwatch::take_request_for_snapshot() { return signals_heard().snapshot.exchange(false); }

void Stopwatch::ignore_ctrl_c() { (void)std::signal(SIGINT, SIG_IGN); }

std::chrono::milliseconds Stopwatch::elapsed() const {
  return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start_);
}

std::chrono::milliseconds Stopwatch::time_to_wait(std::chrono::milliseconds longest) const {
  return duration_ ? std::clamp(*duration_ - elapsed(), std::chrono::milliseconds(0), longest)
                   : longest;
}

}  // namespace flamekit
