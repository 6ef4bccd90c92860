// Runs one side's command whenever an experiment asks. A recording needs a process to itself, so
// two can go on at once only in two.
//
// Each is forked from a copy of this process that was made at the start. The kernel counts what a
// process held before `exec` toward its peak memory, and this one grows with the results.
#pragma once

#include "record/trials/trial.h"

namespace flamekit::trials {

struct TrialResult {
  std::optional<Measure> measure;  // nothing if it was stopped
  std::string profile;             // as a `.flame` file
};

class Runner {
 public:
  // No other thread may be at work. A later runner has to be destroyed before an earlier one.
  explicit Runner(const Contender& contender);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner();

  // Sets a trial up, and returns once the command only waits for `start`. No cores are all.
  void set_up(Message::Kind order, std::span<const unsigned> cores);
  void start();

  // Waits at most so long. Throws what the trial threw.
  bool is_done_within(std::chrono::milliseconds time);
  const TrialResult& result() const { return result_; }

  // Ends the command, and what it started. The trial is then soon done.
  void stop() const;

  // The end of what the last command wrote to standard error.
  std::string last_words() const;

 private:
  void take_message();

  File errors_;
  Channel channel_;
  pid_t server_ = 0;
  std::optional<pid_t> trial_;
  bool is_done_ = true;
  TrialResult result_;
};

}  // namespace flamekit::trials
