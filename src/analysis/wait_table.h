// Who waits for whom: the waits of a metric, by their reason, their waiter and their waker.
#pragma once

#include <vector>

#include "model/profile.h"
#include "model/waits.h"

namespace flamekit {

struct WaitRow {
  std::optional<WaitReason> reason;  // other profilers give none
  std::string_view waiter;
  std::string_view waker;  // a function, or else a thread; empty if it is not known
  Weight total;

  // These two need the profile's timeline.
  int64_t count = 0;
  Weight longest;
};

// The one that says most about waits, if the profile has any.
std::optional<MetricId> find_wait_metric(const Profile& profile);

// In no useful order. A long wait may be in several rows, one after another, and counts once.
std::vector<WaitRow> wait_table(const Profile& profile, MetricId metric);

}  // namespace flamekit
