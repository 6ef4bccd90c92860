// The lanes of a timeline that is being made.
#pragma once

#include "analysis/timeline.h"

namespace flamekit {

// A reference to a lane is valid until the next call.
class Lanes {
 public:
  Lanes(const Profile& profile, Timeline& timeline);

  Timeline& timeline() { return timeline_; }

  Lane& first(TrackId track);

  // The track's latest lane, or a new one if that has a span or a sample that lasts past `time`.
  Lane& free_from(TrackId track, Nanoseconds time);

  void assign_ids();

 private:
  Lane& add(TrackId track);

  const Profile& profile_;
  Timeline& timeline_;
  IdVector<TrackId, uint32_t> latest_;
};

// Whole nanoseconds that are not negative. Adds to `lost` what that takes.
Nanoseconds as_duration(Weight weight, Details& lost);

// Throws Error past the end of time.
Nanoseconds later_by(Nanoseconds time, Nanoseconds duration);

}  // namespace flamekit
