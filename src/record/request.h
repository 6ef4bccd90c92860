// What to record, and how.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace flamekit {

enum class StackMode : uint8_t {
  dwarf,           // copy the stack and unwind it, which works for any binary
  frame_pointers,  // let the kernel follow them, which costs less
};

struct RecordRequest {
  std::chrono::nanoseconds interval() const {
    return std::chrono::nanoseconds(std::chrono::seconds(1)) / frequency;
  }

  std::vector<std::string> command;  // to start; the recording ends with it
  std::vector<pid_t> pids;           // or processes that already run
  bool whole_machine = false;
  std::optional<std::chrono::milliseconds> duration;
  std::optional<std::chrono::milliseconds> every;  // a new file starts at this interval

  unsigned frequency = 999;  // not round, so that it does not beat with the program's timers
  std::vector<std::string> events;
  bool off_cpu = false;
  StackMode stacks = StackMode::dwarf;
  unsigned stack_bytes = 16384;
};

}  // namespace flamekit
