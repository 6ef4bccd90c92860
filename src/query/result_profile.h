// A statement's result as a profile.
#pragma once

#include "query/database.h"

namespace flamekit::query {

// Throws UsageError unless the columns include `stack` and `weight`.
void check_is_profile(const std::vector<std::string>& columns);

// Runs the statement. Besides those two, it takes `time`, `track`, `metric`, `unit` and `labels`.
// A stack is an id, or folded text. Throws UsageError.
Profile as_profile(Database& database, Statement& statement, Needs needs, Diagnostics& diagnostics);

}  // namespace flamekit::query
