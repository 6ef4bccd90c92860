// Perfetto's tree of tracks, mapped to the profile's threads, asynchronous tracks and counters.
//
// Only a track that describes a thread is that thread's stack. Spans on any other, even a child of
// a thread, are asynchronous. A track may be described after its events, which then wait.
#pragma once

#include <map>

#include "formats/shared/spans/async_spans.h"
#include "formats/shared/spans/trace_events.h"
#include "formats/shared/spans/trace_tracks.h"
#include "formats/traces/perfetto/sequence.h"

namespace flamekit::perfetto {

struct Event {
  enum class Kind : uint8_t { begin, end, complete, instant, flow, reading };

  Kind kind = Kind::instant;
  Nanoseconds time = 0;
  Nanoseconds end = 0;
  FrameId frame{};
  TagSetId tags = kNoTags;
  FlowPointId flow_point = kNo<FlowPointId>;
  Weight value;  // of a reading
};

class Tracks {
 public:
  explicit Tracks(ReadContext& context)
      : profile_(context.profile), events_(context), async_spans_(context) {}

  void read_track_descriptor(Message descriptor);
  void read_process_descriptor(Message descriptor);
  void read_thread_descriptor(Message descriptor);
  void read_process_tree(Message tree);

  TraceTracks& threads() { return threads_; }
  AsyncSpans& async_spans() { return async_spans_; }
  TraceEvents& events() { return events_; }

  // The thread or process that a track belongs to, as far as is known yet.
  Task task_of(TrackUuid uuid);

  // `event` is no reading.
  void add(TrackId track, const Event& event);
  void add(TrackUuid uuid, const Event& event);

  void add_reading(TrackUuid uuid, Nanoseconds time, Weight value, Sequence& sequence);

  // Adds the spans to the profile. The threads still lack their names.
  void finish();

 private:
  struct Node {
    bool is_described = false;
    bool has_waiting_events = false;
    TrackUuid parent = kNoTrack;
    std::string name;
    int64_t pid = kUnknownTaskId;
    int64_t tid = kUnknownTaskId;
    std::string unit;
    int64_t multiplier = 1;
    bool is_incremental = false;
    std::optional<TrackId> track;
    std::optional<CounterId> counter;
  };

  static void describe_counter(Message descriptor, Node& node);

  // The nearest thread or process, or else the root. Null if a track on the way is not described.
  const Node* owner_of(const Node& node) const;
  void place(Node& node, const Node& owner, const Event& event);

  ProfileBuilder& profile_;
  TraceEvents events_;
  AsyncSpans async_spans_;
  TraceTracks threads_{profile_};
  std::map<TrackUuid, Node> nodes_{{kNoTrack, Node{.is_described = true}}};
  std::vector<std::pair<Node*, Event>> waiting_;
};

}  // namespace flamekit::perfetto
