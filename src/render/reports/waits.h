// The report of `flamekit top --waits`.
#pragma once

#include "render/reports/top.h"

namespace flamekit {

// The one that was asked for, or else the one that says most. Throws Error if there are no waits.
MetricId choose_wait_metric(const Profile& profile, const ViewOptions& view);

// Without `has_each_wait`, the profile's rows are sums, so there are no counts and no longest.
Report waits_report(const TopSubject& subject, TopOrder order, size_t most_rows,
                    bool has_each_wait);

}  // namespace flamekit
