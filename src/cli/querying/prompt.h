// Asks for statements at a terminal, with line editing and a history.
#pragma once

#include "cli/querying/answers.h"

namespace flamekit::cli {

// Until Ctrl-D or `.quit`. A mistake is shown, and Ctrl-C gives up the line or stops the statement.
void prompt_for_statements(query::Database& database, const ReportDestination& destination,
                           Console& console);

}  // namespace flamekit::cli
