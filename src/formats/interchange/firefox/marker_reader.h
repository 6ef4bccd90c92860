// A thread's markers, as instants and as spans.
//
// Markers overlap freely and are not the thread's stack, so the spans go on asynchronous tracks
// under the thread's name, and their self time is the metric `marker-time`.
#pragma once

#include "formats/interchange/firefox/sample_reader.h"
#include "formats/shared/spans/trace_events.h"

namespace flamekit::firefox {

class MarkerReader {
 public:
  explicit MarkerReader(ReadContext& context) : context_(context), events_(context) {}

  // A marker that lacks its start or its end reaches to that of the thread.
  void read(const Thread& thread, std::optional<TimeRange> sampled);

 private:
  struct Marker;

  void add_marker(const Thread& thread, const Marker& marker);
  TagSetId read_tags(const Thread& thread, const JsonObject& data, const std::string& type);
  void end_span(const Marker& marker);
  void add_spans(const Thread& thread);

  ReadContext& context_;
  TraceEvents events_;
  int64_t lane_count_ = 0;

  // Of the current thread.
  std::optional<TimeRange> range_;
  SpanEvents spans_;
  HashMap<StringId, std::vector<size_t>> open_;  // by name
};

}  // namespace flamekit::firefox
