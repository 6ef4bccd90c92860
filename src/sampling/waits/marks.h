// How a raw stack says that it is a wait's, and who ended that. From its root, it has:
//
//   the waiter's locations, a mark of waiting[, a mark of the waker, its name, its locations]
//
// A mark is a location that gives no frame. What it means is spelled out once there are symbols.
#pragma once

#include "model/waits.h"
#include "sampling/symbolizer/locations.h"

namespace flamekit::sampling {

class WaitMarks {
 public:
  explicit WaitMarks(Locations& locations)
      : locations_(locations),
        waits_(add_image()),
        wakers_(add_image()),
        veil_(locations.veil({.hides_unnamed = true})) {}

  // For `other`, the stack's own frames may yet tell.
  FrameId waiting(WaitReason reason = WaitReason::other) {
    return locations_.intern({waits_, static_cast<uint64_t>(reason), veil_});
  }

  // Without a track, the waker is not among the recorded threads.
  FrameId woken_by(TrackId track) { return locations_.intern({wakers_, index_of(track), veil_}); }

  std::optional<WaitReason> reason_in(FrameId location) const {
    if (locations_[location].image != waits_) return std::nullopt;
    return static_cast<WaitReason>(locations_[location].place);
  }

  std::optional<TrackId> waker_in(FrameId location) const {
    if (locations_[location].image != wakers_) return std::nullopt;
    return id_at<TrackId>(locations_[location].place);
  }

 private:
  ImageId add_image() { return locations_.add_image(std::make_unique<Image>("", FrameKind::user)); }

  Locations& locations_;
  ImageId waits_;
  ImageId wakers_;
  VeilId veil_;
};

}  // namespace flamekit::sampling
