// Finds the ends of flows that a span or an instant holds.
#pragma once

#include <span>
#include <vector>

#include "model/profile.h"

namespace flamekit {

// Numbers the ends of a profile's flows.
enum class FlowEndId : uint32_t {};

inline FlowEndId source_of_flow(size_t flow) { return id_at<FlowEndId>(2 * flow); }
inline FlowEndId target_of_flow(size_t flow) { return id_at<FlowEndId>(2 * flow + 1); }

class FlowEndIndex {
 public:
  struct Entry {
    FlowEndId id;
    StackId stack;
    Nanoseconds time;
  };

  explicit FlowEndIndex(const Profile& profile);

  // The ends on the track from `start` to `end`, both included, whose stack has this leaf.
  std::span<const Entry> within(TrackId track, FrameId leaf, Nanoseconds start,
                                Nanoseconds end) const;

 private:
  HashMap<std::tuple<TrackId, FrameId>, std::vector<Entry>> ends_;  // each in time order
};

}  // namespace flamekit
