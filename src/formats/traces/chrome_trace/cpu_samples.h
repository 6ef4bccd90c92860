// The CPU samples of a trace, in its two forms: V8's profiles inside events, as DevTools saves
// them, and samples that list their frames or point into the trace's `stackFrames`.
//
// Such a sample's name says what was sampled. The first event has the metrics' plain names, and
// another's start with `EVENT/`.
#pragma once

#include <deque>
#include <map>
#include <string>

#include "formats/runtimes/v8/cpu_profile.h"
#include "formats/traces/chrome_trace/event.h"

namespace flamekit::chrome_trace {

class CpuSamples {
 public:
  explicit CpuSamples(ReadContext& context) : context_(context), frames_(context) {}

  static bool holds_v8_profile(const Event& event);
  void add_v8_profile(const Event& event, TrackId track);

  // Reads a member of `stackFrames`.
  void read_stack_frame(JsonReader& json);
  void add_sample(const Event& event, TrackId track);

  // If there are samples, they become the default metric.
  void finish();

 private:
  struct V8Profile {
    v8::CpuProfile profile;
    TrackId track;
    Nanoseconds first = INT64_MAX;  // of its events
    Nanoseconds last = kNoTime;
  };

  struct FrameSample {
    Nanoseconds time;
    v8::NodeId leaf;
    StackId listed;  // if there is no leaf
    Weight weight;
  };

  struct SampledEvent {
    std::map<TrackId, std::vector<FrameSample>> samples;
    bool has_weights = false;
  };

  V8Profile& profile_of(const Event& event, TrackId track);
  v8::NodeId frame_node(std::string_view key);
  StackId listed_stack(const Event& event);
  bool add_v8_profiles();
  MetricId add_samples(StringId event, const std::string& prefix);

  ReadContext& context_;
  std::deque<V8Profile> v8_profiles_;
  std::map<std::pair<int64_t, std::string>, V8Profile*> chunked_profiles_;  // by pid and id

  StringTable frame_keys_;
  v8::NodeTree frames_;
  StringTable event_names_;
  std::vector<StringId> event_order_;
  std::map<StringId, SampledEvent> events_;
};

}  // namespace flamekit::chrome_trace
