// Reads the events of schema.h.
#pragma once

#include "formats/reader.h"
#include "formats/shared/spans/trace_events.h"
#include "formats/traces/ctf/decoder/event.h"

namespace flamekit::ctf {

// One for each trace, since each numbers its own frames.
class OwnEvents {
 public:
  OwnEvents(ReadContext& context, TraceEvents& events)
      : profile_(context.profile), events_(events) {}

  // Returns false if the event is not one of them.
  bool read(const Event& event);

 private:
  void define_track(const Event& event);
  void define_frame(const Event& event);
  bool read_counter(const Event& event);
  TrackId track_of(const Event& event);
  FrameId frame_of(const Event& event);
  TagSetId tags_of(const Event& event);

  ProfileBuilder& profile_;
  TraceEvents& events_;
  HashMap<std::tuple<int64_t, int64_t>, TrackId> tracks_;
  HashMap<uint64_t, FrameId> frames_;
};

}  // namespace flamekit::ctf
