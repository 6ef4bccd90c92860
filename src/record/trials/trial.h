// One run of a command for an experiment, in a process that does nothing else.
#pragma once

#include "record/recorder.h"
#include "record/trials/channel.h"

namespace flamekit::trials {

// One side of an experiment.
struct Contender {
  RecordRequest request;
  std::vector<std::string> preparation;  // a command, or nothing
  const Recorder* recorder = nullptr;
  ReadOptions options;
  Needs needs;
  bool shows_output = false;
};

struct Measure {
  int status = 0;
  CommandUsage usage;
  Nanoseconds wall_time = 0;
  bool has_left_processes = false;
};

// Carries the order out, and answers it. It takes over the signals and the children of this
// process.
void run_trial(const Contender& contender, const Message& order, Channel& channel);

}  // namespace flamekit::trials
