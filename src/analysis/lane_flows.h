// The ends of a profile's flows, in their places among the events of a timeline.
//
// Trace formats bind an end to the span that is open, or to the instant just before. Where several
// events share a time, only their order in the file says which that is.
#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "analysis/flow_ends.h"
#include "analysis/timeline.h"

namespace flamekit {

class LaneFlows {
 public:
  struct End {
    uint64_t id = 0;  // the same for both ends of a flow, and for no other
    std::string_view name;
    bool is_source = false;
    Nanoseconds time = 0;
  };

  using LaneTest = std::function<bool(const Lane&)>;
  using EndWriter = std::function<void(const Lane&, const End&)>;

  // A flow is left out unless both ends are on lanes that `can_hold` them.
  LaneFlows(const Profile& profile, const Timeline& timeline, const LaneTest& can_hold,
            EndWriter write);

  size_t left_out() const { return left_out_; }

  // A writer calls these just before it writes a begin or an end, in time order.
  void before_begin(const Lane& lane, const TimelineSpan& span);
  void before_end(const Lane& lane, const TimelineSpan& span);

  void after_spans(const Lane& lane);
  void after_instant(const Lane& lane, const TimelineInstant& instant);

 private:
  // An end that is bound to nothing has only a lane.
  struct Holder {
    const Lane* lane = nullptr;
    const TimelineSpan* span = nullptr;
    const TimelineInstant* instant = nullptr;
  };

  // By time, and by the span's number in its lane, counted from 1.
  using Queue = std::multimap<std::pair<Nanoseconds, size_t>, End>;

  static IdVector<FlowEndId, Holder> find_holders(const Profile& profile, const Timeline& timeline);
  void add(const Holder& holder, const End& end);
  void write_up_to(const Lane& lane, Nanoseconds time);

  EndWriter write_;
  size_t left_out_ = 0;
  std::map<const Lane*, Queue> among_spans_;
  std::map<const TimelineInstant*, std::vector<End>> on_instants_;
  std::vector<const TimelineSpan*> open_;
};

}  // namespace flamekit
