// Matches asynchronous begins and ends, and lays their spans out on tracks.
//
// The events of one operation share an id and a category, and its spans nest. Operations that
// start with the same name take turns on as few tracks as they need, since a trace may have
// millions of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/shared/spans/trace_events.h"
#include "formats/shared/spans/trace_tracks.h"

namespace flamekit {

// As the Trace Event Format has it, and Perfetto's legacy events after it.
struct AsyncEvent {
  char phase = 0;            // `b`, `e`, `S` or `F`, or that of a flow event
  bool is_id_local = false;  // to its process
  Nanoseconds time = kNoTime;
  int64_t pid = kUnknownTaskId;
  std::string_view name;
  std::string_view category;
  std::string_view id;
  std::string_view id_scope;
  FlowPointId flow_point = kNo<FlowPointId>;
};

class AsyncSpans {
 public:
  explicit AsyncSpans(ReadContext& context) : context_(context) {}

  void add(const AsyncEvent& event, FrameId frame, TagSetId tags);

  void finish(TraceTracks& tracks, TraceEvents& events);

 private:
  // An end, or else a span.
  struct Edge {
    Nanoseconds time;
    Nanoseconds end;
    int64_t pid;
    StringId operation;
    FrameId frame;  // `kNo` for an end without a name
    TagSetId tags;
    bool is_end;
    FlowPointId flow_point;
    FlowPointId flow_point_of_end = kNo<FlowPointId>;
  };

  StringId operation_of(const AsyncEvent& event);
  void match_ends();
  void close(const Edge& end, std::vector<size_t>& open);

  ReadContext& context_;
  StringTable operations_;
  std::string key_;
  LargeVector<Edge> edges_;
};

}  // namespace flamekit
