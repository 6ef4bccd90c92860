// The report of `flamekit compare`: all that `diff` has, with the answer and the intervals.
#pragma once

#include "analysis/diff/findings.h"
#include "render/reports/diff.h"

namespace flamekit {

enum class ListedFunctions : uint8_t { those_that_matter, all };

// The causes come first.
Report experiment_report(const DiffSubject& subject, const Findings& findings,
                         ListedFunctions listed, size_t most_rows);

// Its table of whole runs as lines, without the cost that was judged.
std::vector<std::string> describe_other_costs(const Comparison& comparison,
                                              const Findings& findings);

}  // namespace flamekit
