// A profile's stacks as pprof and OpenTelemetry have them: as locations, each of which is a frame
// together with those that are inlined into it.
#pragma once

#include <vector>

#include "model/profile.h"

namespace flamekit {

class StackLocations {
 public:
  // A location is a short stack of its own, and goes by its id among those.
  using LocationId = StackId;

  explicit StackLocations(const Profile& profile);

  // One more than the highest id.
  size_t size() const { return locations_.size(); }

  template <class OnLocation>
  void for_each_from_leaf(StackId stack, OnLocation on_location) const {
    for (; stack != kEmptyStack; stack = splits_[stack].rest) on_location(splits_[stack].last);
  }

  // The host first, and then what is inlined into it.
  std::vector<FrameId> frames_of(LocationId location) const;

 private:
  struct Split {
    LocationId last;
    StackId rest;
  };

  StackTable locations_;
  LargeIdVector<StackId, Split> splits_;
};

}  // namespace flamekit
