// A loaded profile's part in a query, for the command line and the library alike.
#pragma once

#include "pipeline/load.h"
#include "query/database.h"

namespace flamekit {

// A metric that is named is the only one in `sample` and `span`. Throws UsageError if there is none
// such.
query::Subject subject_of(const Profile& profile, std::span<const Origin> origins,
                          const std::string& metric);

// The result of the script's last statement, as a profile with that much detail. As a profile
// cannot add up unlike things, a script that does not name `metric` gets only the default one.
LoadedProfile select_profile(query::Subject subject, const Diagnostics& diagnostics,
                             const query::Script& script, Needs needs);

// Finds the mistakes in such a script before its input is read, and returns what to read that with.
Needs needs_of_selecting(const query::Script& script);

}  // namespace flamekit
