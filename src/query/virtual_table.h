// Shows Tables to SQLite, as virtual tables that can only be read.
#pragma once

#include <vector>

#include "query/sqlite.h"
#include "query/table.h"

namespace flamekit::query {

// After this, `CREATE VIRTUAL TABLE span USING profile` shows the table of that name. The tables
// must outlive the connection.
void add_profile_module(sqlite3* connection, std::vector<Table>& tables);

}  // namespace flamekit::query
