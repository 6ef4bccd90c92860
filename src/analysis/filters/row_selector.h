// Decides which rows a Selection keeps.
#pragma once

#include <algorithm>

#include "analysis/filters/filters.h"

namespace flamekit {

class RowSelector {
 public:
  // Throws UsageError if the profile lacks the times that the selection goes by.
  RowSelector(const Profile& profile, const Selection& selection);

  bool keeps(const SampleTable& table, size_t row) const;
  bool keeps(const CounterReading& reading) const;

 private:
  void judge_stacks();
  void judge_roots();
  void judge_tracks();
  void judge_tags();
  bool keeps_lifetime(const SampleTable& table, size_t row) const;
  Nanoseconds since_start(Nanoseconds time) const { return time - profile_.time_range->first; }

  const Profile& profile_;
  const Selection& selection_;
  LargeIdVector<StackId, uint8_t> keeps_stack_;
  IdVector<TrackId, uint8_t> keeps_track_;
  IdVector<TagSetId, uint8_t> keeps_tags_;
};

// Folded stacks have no threads but their root frames.
inline bool has_tracks(const Profile& profile) {
  return std::ranges::any_of(profile.tracks, &Track::is_known);
}

// What `--thread` and `--process` see of a track: its name, and its id where that is known. A
// thread is also `PID/TID`, since a trace may use one thread id in several processes.
std::vector<std::string> thread_spellings(const Profile& profile, TrackId track);
IdVector<TrackId, std::vector<std::string>> process_spellings(const Profile& profile);

}  // namespace flamekit
