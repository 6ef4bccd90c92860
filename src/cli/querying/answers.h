// Runs statements, and writes their results as tables.
#pragma once

#include "cli/options/report_options.h"
#include "console/console.h"
#include "query/database.h"

namespace flamekit::cli {

// Writes each result in turn, to the one destination. Throws UsageError at the first mistake.
void answer(query::Database& database, query::Script script, const ReportDestination& destination,
            Console& console);

}  // namespace flamekit::cli
