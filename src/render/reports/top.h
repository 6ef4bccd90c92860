// The reports of `flamekit top` on functions.
#pragma once

#include "analysis/filters/filters.h"
#include "analysis/view.h"
#include "base/pattern.h"
#include "render/reports/report.h"
#include "render/source_files.h"

namespace flamekit {

struct TopSubject {
  const Profile& profile;
  const ViewOptions& view;
  std::string title;
  std::vector<std::string> remarks;
  double kept_share = 1;  // by the filters
  std::optional<Granularity> granularity;
};

// Only spans have the orders that follow `name`.
enum class TopOrder : uint8_t { self, total, name, count, mean, p50, p90, p99, max };

Report functions_report(const TopSubject& subject, TopOrder order, size_t most_rows);
Report tree_report(const TopSubject& subject, double least_share);

// These two are about the functions whose names match. They throw Error if none does.
Report calls_report(const TopSubject& subject, const Pattern& pattern, size_t most_rows);
Report source_report(const TopSubject& subject, const Pattern& pattern, size_t most_functions,
                     SourceTexts& sources);

}  // namespace flamekit
