// One event's part of a report, as printed, and how it becomes samples.
//
// The text does not say whether a chain's value is a count or a period, nor which end is the root.
// Both are worked out from the whole section.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/reader.h"
#include "sampling/event_metrics.h"

namespace flamekit::perf_report {

struct Chain {
  Weight value;
  std::string frames;
};

struct Row {
  Weight self_percent;
  Weight children_percent;
  std::optional<Weight> samples;
  std::optional<Weight> period;
  std::string command;
  std::string module;
  std::string symbol;
  std::vector<Chain> chains;
};

struct Section {
  std::string event;
  std::optional<Weight> most_samples;  // perf rounds the count down to `1K`
  std::optional<Weight> event_count;
  bool has_children = false;
  bool has_percentages = false;
  std::vector<Row> rows;
};

void add_section(const Section& section, ReadContext& context, sampling::EventMetrics& events);

}  // namespace flamekit::perf_report
