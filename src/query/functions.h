// The functions that flamekit adds to SQL.
#pragma once

#include "query/model_tables.h"
#include "query/sqlite.h"

namespace flamekit::query {

struct FunctionHelp {
  std::string_view usage;  // `leaf(stack)`
  std::string_view meaning;
};

std::vector<FunctionHelp> function_help();

// The subject must outlive the connection.
void add_functions(sqlite3* connection, Subject& subject);

// Nothing if the value is null. Throws Error unless it is the id of a stack, and so on.
std::optional<StackId> as_stack(const Profile& profile, const Value& value);
std::optional<TrackId> as_track(const Profile& profile, const Value& value);
std::optional<TagSetId> as_labels(const Profile& profile, const Value& value);

}  // namespace flamekit::query
