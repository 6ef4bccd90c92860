// pprof's sample types as metrics.
#pragma once

#include "formats/interchange/pprof/document.h"

namespace flamekit::pprof {

// Where a sample's values go, in the order of the sample types.
struct Columns {
  std::vector<MetricId> metrics;
  std::vector<int64_t> scales;  // from the file's unit to the metric's

  // How many a sample has. A metric past those is made from the first value.
  size_t values = 0;
};

// Also sets the default metric and the period.
Columns define_metrics(const Document& document, ProfileBuilder& profile);

}  // namespace flamekit::pprof
