// A driver is what we know about another profiler: how to start it, how to tell what it is doing,
// and where it leaves its result. `driver_run.h` does the rest.
#pragma once

#include <filesystem>
#include <memory>

#include "io/environment.h"
#include "record/recorder.h"

namespace flamekit {

using CommandWords = std::vector<std::string>;

struct DriverJob {
  // On either stream.
  bool has_printed(std::string_view words) const;

  const RecordRequest& request;
  std::optional<pid_t> pid;                             // else the whole machine
  std::optional<std::chrono::milliseconds> time_limit;  // else it runs until SIGINT
  std::filesystem::path folder;                         // for its files
  std::filesystem::path standard_output;
  std::filesystem::path standard_error;
};

// For one run.
class Driver {
 public:
  virtual ~Driver() = default;

  // Starts with the program's path. Empty if it is not installed.
  virtual CommandWords command() = 0;

  virtual Environment environment() const { return Environment::of_this_process(); }

  virtual bool is_sampling() = 0;

  // Called many times a second while it samples.
  virtual void follow() {}

  // Asked again and again once the recording is over. It is interrupted only after a yes.
  virtual bool has_caught_up() { return true; }

  // For a line that it prints when all is well.
  virtual bool is_routine(std::string_view /*message*/) const { return false; }

  // Once it has ended. Reports any loss that it did not tell of itself.
  virtual Input open_result(Diagnostics& diagnostics) = 0;
};

struct DrivenProfiler {
  std::string_view name;
  std::string_view cure;  // for when it is missing or fails
  const Reader& reader;
  std::unique_ptr<Driver> (*make_driver)(const DriverJob& job);

  bool prints_result = false;  // else its standard output has messages too
  bool stops_itself = true;    // at a time limit, and when its process ends

  // Its words may sit in a buffer, so silence is taken for readiness after this long.
  std::chrono::seconds longest_start{8};
};

template <class TheDriver>
std::unique_ptr<Driver> make_driver(const DriverJob& job) {
  return std::make_unique<TheDriver>(job);
}

extern const DrivenProfiler kBpftrace;
extern const DrivenProfiler kDtrace;
extern const DrivenProfiler kSample;
extern const DrivenProfiler kXctrace;

// Empty if there is no such program on PATH.
CommandWords command_of(std::string_view program, const CommandWords& arguments);

}  // namespace flamekit
