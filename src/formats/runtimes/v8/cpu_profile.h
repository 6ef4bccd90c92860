// One V8 CPU profile: a `.cpuprofile`, or the parts that a trace's events deliver in any order.
#pragma once

#include <vector>

#include "formats/runtimes/v8/node_reader.h"
#include "formats/runtimes/v8/sampled_time.h"

namespace flamekit::v8 {

// flamekit lists the nanoseconds of each sample that it writes, since the format's microseconds
// only come near them. A sample of none marks the start of a gap.
inline constexpr std::string_view kDurationsKey = "flamekit.durations";

class CpuProfile {
 public:
  explicit CpuProfile(ReadContext& context) : context_(context), nodes_(context) {}

  // Reads an object with any of a profile's members, some perhaps inside a `cpuProfile`. Parts are
  // joined in the order of their times.
  void read_part(JsonStream& json, Nanoseconds time = 0);

  // In a trace, whose clock may not be that of `startTime`.
  void start_at(Nanoseconds time) { start_in_trace_ = time; }

  void finish(TrackId track);

 private:
  struct Part {
    Nanoseconds time;
    std::vector<NodeId> samples;
    std::vector<Nanoseconds> deltas;     // the time before each sample
    std::vector<uint32_t> lines;         // of each sample's leaf, if known
    std::vector<Nanoseconds> durations;  // see `kDurationsKey`
  };

  void read_member(JsonStream& json, std::string_view key, Part& part);
  void read_timestamps(JsonStream& json, Part& part);
  StackId stack_of(const Part& part, size_t sample);
  void add_timed_samples(TrackId track);
  void add_counts(TrackId track);

  ReadContext& context_;
  NodeReader nodes_;
  std::vector<Part> parts_;
  Nanoseconds start_ = kNoTime;
  Nanoseconds end_ = kNoTime;
  Nanoseconds start_in_trace_ = kNoTime;
  bool has_timestamps_ = false;
};

}  // namespace flamekit::v8
