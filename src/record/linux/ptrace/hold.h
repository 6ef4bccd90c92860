// Holds one thread still for a moment.
//
// The thread is traced only from the request to the release. So its signals, forks and execs do not
// pass through us, a debugger can still attach to it, and if we are killed, the kernel lets it go.
#pragma once

#include <chrono>
#include <csignal>

#include "io/file.h"
#include "record/linux/ptrace/registers.h"
#include "sampling/map_record.h"

namespace flamekit {

// Hears when a thread stops or ends. Holds need one to exist, and there can be only one.
class StopBell {
 public:
  StopBell();
  StopBell(const StopBell&) = delete;
  StopBell& operator=(const StopBell&) = delete;
  ~StopBell();

  // A stop rings only after this has turned that on, as the signal keeps its thread some
  // microseconds longer. An end always rings.
  void ring_for_stops(bool is_on);

  // Also returns at any signal.
  void wait(std::chrono::nanoseconds longest);

 private:
  File bell_;
  bool rings_for_stops_ = false;
  struct sigaction earlier_action_{};
};

// Why the process's threads cannot be held or its memory read, as an errno, or else 0.
int refusal_to_trace(pid_t pid);

class Hold {
 public:
  enum class State : uint8_t {
    waiting,  // for the thread to stop, or to finish a call that the stop cut short
    still,    // until `release`
    over,
  };

  // Asks the thread to stop. `is_ours` says that it is a child of ours, whose status is for others
  // to take. A hold must be polled until it is over.
  Hold(sampling::TaskIds task, bool is_ours);
  Hold(const Hold&) = delete;
  Hold& operator=(const Hold&) = delete;
  ~Hold();

  // Why the thread could not be had, as an errno, or else 0.
  int refusal() const { return refusal_; }

  State poll();
  bool is_finishing_call() const {
    return step_ == Step::entering_rest || step_ == Step::leaving_rest;
  }
  const std::optional<Registers>& registers() const { return registers_; }
  void release();

  // Has a call that the thread is finishing return with what it has.
  void hurry() const;

 private:
  enum class Step : uint8_t { stopping, still, entering_rest, leaving_rest, over };

  void on_stop(int status);
  void on_end();
  void detach(int signal);

  sampling::TaskIds task_;
  bool is_ours_;
  Step step_ = Step::over;
  int refusal_ = 0;
  int signal_ = 0;  // that it was about to get when it stopped
  std::optional<Registers> registers_;
  std::optional<size_t> slot_;
};

}  // namespace flamekit
