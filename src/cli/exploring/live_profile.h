// Adds up what a recorder sends: the whole run, and its last seconds.
#pragma once

#include <deque>

#include "pipeline/load.h"
#include "record/keeping/glimpses.h"

namespace flamekit::cli {

class LiveProfile {
 public:
  static constexpr Nanoseconds kRecentTime = 5'000'000'000;

  // The options name and filter each part, as they will the file.
  explicit LiveProfile(LoadOptions options);

  // A glimpse of rows.
  void add(Glimpse glimpse);

  // Memory follows the distinct stacks, so the whole run has no times.
  LoadedProfile whole() const;
  LoadedProfile recent() const;

  // Where the last seconds start, as `--time` counts.
  Nanoseconds start_of_recent() const;

 private:
  LoadedProfile finish(ProfileBuilder& builder) const;

  LoadOptions options_;
  ProfileBuilder settled_;
  std::deque<Profile> recent_;
  Profile open_;
  Nanoseconds now_ = 0;
  std::optional<Nanoseconds> first_time_;
  std::string default_metric_;
  Diagnostics diagnostics_;
  std::shared_ptr<MachineCode> code_;
};

}  // namespace flamekit::cli
