// The report of `flamekit top --spans`.
#pragma once

#include "analysis/filters/filters.h"
#include "render/reports/top.h"

namespace flamekit {

// Throws Error if the profile has no spans, and UsageError if `name` is no metric of theirs.
MetricId choose_span_metric(const Profile& profile, const std::string& name);

struct SpanReportOptions {
  const Filters& filters;          // which must have kept spans whole
  std::optional<std::string> key;  // of a label that splits each name
  TopOrder order = TopOrder::total;
  size_t most_rows = SIZE_MAX;
};

// The subject's view names a metric of spans.
Report spans_report(const TopSubject& subject, const SpanReportOptions& options);

// The options that show the kinds of span which that report leaves out. Empty if there are none.
std::string describe_other_spans(const TopSubject& subject);

}  // namespace flamekit
