// The tracks of a trace, whose names may come before or after their events.
#pragma once

#include <string>
#include <string_view>

#include "model/builder.h"

namespace flamekit {

class TraceTracks {
 public:
  explicit TraceTracks(ProfileBuilder& profile) : profile_(profile) {}

  TrackId thread(int64_t pid, int64_t tid);
  TrackId process(int64_t pid) { return thread(pid, kUnknownTaskId); }

  // Always a new one.
  TrackId add_async(int64_t pid, std::string_view name);

  // The last name wins.
  void name_thread(int64_t pid, int64_t tid, std::string_view name);
  void name_process(int64_t pid, std::string_view name) { process_names_[pid] = name; }

  // Gives the tracks their names.
  void finish();

 private:
  using ThreadKey = std::tuple<int64_t, int64_t>;

  ProfileBuilder& profile_;
  HashMap<ThreadKey, TrackId> threads_;
  HashMap<ThreadKey, std::string> thread_names_;
  HashMap<int64_t, std::string> process_names_;
  int64_t async_tracks_ = 0;
};

}  // namespace flamekit
