// What every way of recording is given, and the table of them. A recorder is a sampler, which takes
// the samples itself, or a driver, which runs another profiler and reads what that writes.
#pragma once

#include <span>
#include <vector>

#include "formats/reader.h"
#include "record/keeping/keeper.h"
#include "record/request.h"

namespace flamekit {

class GlimpseSender;

struct RecordProgress {
  std::chrono::milliseconds elapsed{};
  std::optional<uint64_t> samples;  // another profiler does not tell
  uint64_t lost = 0;
};

struct RecordContext {
  const RecordRequest& request;
  const ReadOptions& options;
  ProfileBuilder& profile;
  Diagnostics& diagnostics;
  Keeper& keeper;
  std::function<void(const RecordProgress&)> show_progress;
  GlimpseSender* watcher = nullptr;  // only for a sampler
};

inline constexpr std::string_view kHeapRecorderName = "heap";

// After these, a heap's totals are too low by any amount.
inline constexpr Reason kHeapOutOfReach{Severity::warning, "heap-out-of-reach",
                                        "a process's heap is not recorded", ""};
inline constexpr Reason kNothingPreloaded{
    Severity::warning, "heap-not-preloaded",
    "the command never reported to flamekit, so nothing was recorded",
    "a sandbox may have kept it from loading a library or opening a socket, and Linux has to be "
    "4.14 or later"};

struct Recorder {
  bool is_sampler() const;

  std::string_view name;

  // Ends with `Keeper::write_last`, and returns the command's exit status.
  int (*record)(RecordContext& context);
};

// The samplers that this system has. `linux/` and `portable/` each list their own.
std::vector<Recorder> samplers();

// What `--heap` takes their place with. Throws where there is none.
const Recorder& heap_recorder();

// The samplers, and then the drivers. The first is used unless `--using` names another.
std::span<const Recorder> recorders();

}  // namespace flamekit
