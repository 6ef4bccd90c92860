// The flow events of a trace, in any order, joined into arrows.
//
// The events of one id make a chain in time order, with an arrow from each to the next. An id may
// be used again once its chain has finished, or by another process at the same time.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "formats/reader.h"
#include "formats/shared/spans/flow_points.h"

namespace flamekit {

enum class FlowRole : uint8_t {
  start,
  step,       // or a start, if the chain began before the recording did
  finish,     // of which a chain may have several, each with an arrow from the same place
  terminate,  // a finish that is the last
};

struct FlowKey {
  StringId scope{};  // from `FlowEvents::scope`
  uint64_t id = 0;

  bool operator==(const FlowKey&) const = default;
};

class FlowEvents {
 public:
  explicit FlowEvents(ReadContext& context) : context_(context) {}

  // To be called for each event that has flows. Unless it returns true, that is all there is to do.
  bool wants_event_at(Nanoseconds time);

  // For ids that mean something only together with these texts.
  StringId scope(std::initializer_list<std::string_view> parts);

  // A point gets its track later, through `TraceEvents`. One that never does is left out.
  FlowPointId add_point(Nanoseconds time, bool goes_to_next_span = false);
  Nanoseconds time_of(FlowPointId point) const { return points_[point].end.time; }
  void place(FlowPointId point, TrackId track, const FlowHolder& likely_holder);

  // An arrow has the name of its source, or without one that of the source's span.
  void link(FlowPointId point, FlowKey key, FlowRole role, std::string_view name = {});

  // An arrow that needs no id.
  void join(FlowPointId source, FlowPointId target, std::string_view name);

  // Adds the flows to the profile, which must have its spans.
  void finish();

 private:
  struct Link {
    FlowKey key;
    FlowPointId point;
    StringId name;
    FlowRole role;
  };

  struct Arrow {
    FlowPointId source;
    FlowPointId target;
    StringId name;
  };

  class Chain;

  Nanoseconds time_of(const Link& link) const { return time_of(link.point); }
  uint64_t follow_chain(std::span<Link> links);
  void match_links();

  ReadContext& context_;
  StringTable texts_;
  std::string scope_;
  FlowPoints points_;
  LargeVector<Link> links_;
  LargeVector<Arrow> arrows_;
};

}  // namespace flamekit
