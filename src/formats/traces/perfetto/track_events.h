// Reads track events, with the phases of Chrome's JSON format that older ones carry.
#pragma once

#include "formats/shared/spans/unread_kinds.h"
#include "formats/traces/perfetto/tracks.h"

namespace flamekit::perfetto {

class TrackEvents {
 public:
  TrackEvents(ReadContext& context, Tracks& tracks, const Clocks& clocks, UnreadKinds& unread)
      : profile_(context.profile),
        tags_(context.tags),
        tracks_(tracks),
        clocks_(clocks),
        unread_(unread) {}

  // `time` is the packet's. Throws Damage if neither it nor the event has one.
  void read(Message message, std::optional<Nanoseconds> time, Sequence& sequence);

 private:
  // What the event that is being read says. It is kept for the sake of its buffers.
  struct Fields {
    uint64_t type = 0;
    TrackUuid track = kNoTrack;
    std::optional<Nanoseconds> time;
    std::string_view name;
    std::string category;
    Message legacy;
    std::optional<Weight> value;
    std::vector<Field> arguments;
    std::vector<uint64_t> flows;
    std::vector<uint64_t> terminated_flows;
    std::vector<TrackUuid> extra_tracks;
    std::vector<uint64_t> extra_values;
    std::vector<TrackUuid> extra_real_tracks;
    std::vector<double> extra_real_values;

    void clear();
  };

  void read_field(const Field& field, Sequence& sequence);
  void add_category(std::string_view category);
  void add_extra_readings(Sequence& sequence);
  void add_reading(TrackUuid track, std::optional<Weight> value, Sequence& sequence);
  void add_by_type(Sequence& sequence);
  void add_by_phase(char phase, const Sequence& sequence);
  void add_on_own_track(const Event& event, const Sequence& sequence);
  void add_async(char phase, const Sequence& sequence);
  void add_flow_event(char phase, const Sequence& sequence);
  FlowPointId add_own_flows();
  void add_legacy_readings(const Sequence& sequence);
  void name_task(const Sequence& sequence);

  FrameId frame(const Sequence& sequence);
  Event make(Event::Kind kind, const Sequence& sequence);
  AsyncEvent as_async(char phase, const Sequence& sequence);
  Task task(const Sequence& sequence) const;

  ProfileBuilder& profile_;
  TagMaker& tags_;
  Tracks& tracks_;
  const Clocks& clocks_;
  UnreadKinds& unread_;
  Fields event_;
  std::vector<uint64_t> ids_;
  std::string async_id_;  // what the last result of `as_async` points into
};

}  // namespace flamekit::perfetto
