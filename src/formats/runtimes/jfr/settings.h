// What a recording says about how it was made. A chunk that says nothing keeps the earlier values.
#pragma once

#include "formats/runtimes/jfr/chunk.h"
#include "model/profile.h"

namespace flamekit::jfr {

class Settings {
 public:
  // Throws Damage.
  void update(const Chunk& chunk);

  int64_t pid() const { return pid_; }
  bool has_allocation_samples() const { return has_allocation_samples_; }

  // async-profiler writes both kinds of sample as `jdk.ExecutionSample`.
  bool samples_only_wall_time() const { return event_ == "wall"; }
  bool samples_wall_time_too() const { return wall_.has_value() && !samples_only_wall_time(); }

  // The time that one sample stands for, or zero if the recording does not say.
  Weight cpu_interval() const;
  Weight wall_interval() const;

 private:
  void read_setting(const Chunk& chunk, const Value& setting);

  int64_t pid_ = kUnknownTaskId;
  bool has_allocation_samples_ = false;
  Weight period_;  // the JDK's

  // async-profiler's options. Zero stands for its default.
  std::string event_;
  Weight interval_;
  std::optional<Weight> wall_;
};

}  // namespace flamekit::jfr
