// What a recording of the heap closes with.
#pragma once

#include "render/reports/top.h"

namespace flamekit {

// The totals, and the functions that allocated most of the peak, of the leaks and of all. Nothing
// unless the profile has those metrics.
std::optional<Report> heap_report(const Profile& profile);

}  // namespace flamekit
