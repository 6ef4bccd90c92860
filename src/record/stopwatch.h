// Times a recording, and says when it is to stop: after its duration, or at Ctrl-C.
#pragma once

#include <chrono>
#include <optional>

namespace flamekit {

// Once one is made, SIGINT, SIGTERM and SIGHUP stop the recording, and SIGUSR2 asks for a snapshot.
// None of them ends the process from then on, as that would lose what is still to be written.
class Stopwatch {
 public:
  explicit Stopwatch(std::optional<std::chrono::milliseconds> duration);

  void restart() { start_ = Clock::now(); }
  std::chrono::milliseconds elapsed() const;

  static bool was_interrupted();
  bool is_over() const { return was_interrupted() || (duration_ && elapsed() >= *duration_); }

  // True once, however many have come since the last time.
  static bool take_request_for_snapshot();

  // For when the recording is over. Programs that we start from then on ignore it too.
  static void ignore_ctrl_c();

  // Undoes that, for a wait that the user may want to cut short.
  static void hear_signals();

  // At most `longest`, and not past the end.
  std::chrono::milliseconds time_to_wait(std::chrono::milliseconds longest) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<std::chrono::milliseconds> duration_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace flamekit
