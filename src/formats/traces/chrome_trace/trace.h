// What a trace's events mean: adds each to the profile, as its phase says.
#pragma once

#include "formats/shared/spans/async_spans.h"
#include "formats/traces/chrome_trace/cpu_samples.h"

namespace flamekit::chrome_trace {

class Trace {
 public:
  explicit Trace(ReadContext& context)
      : context_(context),
        tracks_(context.profile),
        events_(context),
        async_spans_(context),
        cpu_samples_(context) {}

  void add_event(const Event& event);
  void add_sample(const Event& event);
  void read_stack_frame(JsonReader& json) { cpu_samples_.read_stack_frame(json); }
  void read_other_data(JsonReader& json);

  void finish();

 private:
  void add_timed_event(const Event& event);
  void add_counters(const Event& event);
  void add_metadata(const Event& event);
  void report(const Reason& reason, const Event& event);

  TrackId track_of(const TaskId& pid, const TaskId& tid);
  TrackId thread_of(const Event& event) { return track_of(event.pid, event.tid); }
  FrameId frame_of(const Event& event) { return events_.frame(event.name, event.category); }
  TagSetId tags_of(const Event& event);

  ReadContext& context_;
  TraceTracks tracks_;
  TraceEvents events_;
  AsyncSpans async_spans_;
  CpuSamples cpu_samples_;
  std::vector<const Reason*> reported_;
};

}  // namespace flamekit::chrome_trace
