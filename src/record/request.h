// What to record, and how.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sampling/options.h"

namespace flamekit {

enum class StackMode : uint8_t {
  dwarf,           // copy the stack and unwind it, which works for any binary
  frame_pointers,  // let the kernel follow them, which costs less
};

// What a command used, with the children that it waited for.
struct CommandUsage {
  int64_t cpu_nanoseconds = 0;
  int64_t peak_bytes = 0;  // of the largest process
};

// Starts and times a command that is one run of an experiment.
class Referee {
 public:
  virtual ~Referee() = default;

  // All is ready to record the process, which runs as soon as this returns.
  virtual void give_start(pid_t command) = 0;

  // The calling thread is about to stop a process for each sample. Returns how many commands take
  // turns on that process's cores.
  virtual unsigned prepare_for_stops() = 0;

  virtual void note_end(int status, const CommandUsage& usage) = 0;
};

struct RecordRequest {
  std::chrono::nanoseconds interval() const {
    return std::chrono::nanoseconds(std::chrono::seconds(1)) / frequency;
  }

  std::vector<std::string> command;  // to start; the recording ends with it
  Referee* referee = nullptr;        // of that command, if it has one
  std::vector<pid_t> pids;           // or processes that already run
  bool whole_machine = false;
  std::optional<std::chrono::milliseconds> duration;
  std::optional<std::chrono::milliseconds> every;  // a new file starts at this interval

  unsigned frequency = 999;  // not round, so that it does not beat with the program's timers
  std::vector<std::string> events;
  bool off_cpu = false;
  sampling::HeapMode heap = sampling::HeapMode::none;  // in place of all the rest
  StackMode stacks = StackMode::dwarf;
  unsigned stack_bytes = 16384;
};

}  // namespace flamekit
