// Writes the tables as an SQLite database, for other tools.
#pragma once

#include "formats/writer.h"

namespace flamekit::query {

extern const Writer kSqliteWriter;

}  // namespace flamekit::query
