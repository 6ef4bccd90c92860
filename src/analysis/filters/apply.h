// Applies filters to a profile.
#pragma once

#include "analysis/filters/filters.h"

namespace flamekit {

// `source` must have been read with `filters.needs(needs)`. The result has the same metrics, under
// the same ids.
Profile apply_filters(Profile source, const Filters& filters, Needs needs);

// For a profile that is to be filtered again and again, as on a screen. The result is only good for
// totals, and may still list the stacks and frames that were dropped.
Profile filtered_copy(const Profile& source, const Filters& filters);

}  // namespace flamekit
