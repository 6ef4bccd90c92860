// The moments at which flows touch a trace's tracks, and the span or instant that holds each.
//
// Time decides: a point belongs to the innermost span around it. But spans often begin or end at a
// point's very time. Then the order of the file decides, where it says anything, and otherwise a
// span that starts there goes before an instant, and that before a span that ends there.
#pragma once

#include <tuple>
#include <vector>

#include "model/profile.h"

namespace flamekit {

enum class FlowPointId : uint32_t {};

// A span or an instant, as far as a reader knows it before spans are nested.
struct FlowHolder {
  FrameId frame = kNo<FrameId>;  // `kNo` if there is none
  bool is_instant = false;
  Nanoseconds start = 0;
  uint32_t depth = 0;  // how many spans are around it; tells recursive ones apart

  auto key() const { return std::tuple(frame, is_instant, start, depth); }
};

struct FlowPoint {
  FlowEnd end;  // its track is `kNo` until it is placed
  FlowHolder likely_holder;
  bool goes_to_next_span = false;  // and moves to its start
};

using FlowPoints = LargeIdVector<FlowPointId, FlowPoint>;

// Follows a track's events in the order of the file.
class HolderTracker {
 public:
  void begin(Nanoseconds time, FrameId frame);
  void end(Nanoseconds time);
  void complete(Nanoseconds start, FrameId frame);
  void instant(Nanoseconds time, FrameId frame);

  // What a flow event with this time would mean, if it came next.
  FlowHolder holder_at(Nanoseconds time) const;

  // The event that came last, and the span or instant that it was part of.
  Nanoseconds last_time() const { return last_time_; }
  const FlowHolder& last_holder() const { return last_holder_; }

 private:
  void note(Nanoseconds time, const FlowHolder& holder, bool was_end = false);

  std::vector<FlowHolder> open_;
  FlowHolder last_holder_;
  Nanoseconds last_time_ = kNoTime;
  bool last_was_end_ = false;
  bool has_whole_spans_ = false;
};

// Gives the points their stacks. The profile must have its timeline, and all spans and instants.
void bind_flow_points(const Profile& profile, FlowPoints& points);

}  // namespace flamekit
