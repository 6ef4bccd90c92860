// The report of `flamekit diff`.
#pragma once

#include "analysis/diff/comparison.h"
#include "render/reports/report.h"

namespace flamekit {

struct DiffSubject {
  const Comparison& comparison;
  std::string title;
  std::vector<std::string> remarks;
};

// Real changes come first, the largest at the top.
Report diff_report(const DiffSubject& subject, size_t most_rows);

// One row of that report.
ReportRow diff_row(const Comparison& comparison, const FunctionChange& function);

Tone tone_of(const Change& change);

// How noise was judged, or that it could not be.
std::string describe_noise(const Comparison& comparison);

}  // namespace flamekit
