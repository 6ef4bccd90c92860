// Finds what several inputs all measure, to merge or to compare them. Adding cycles to nanoseconds
// means nothing, and an input without the metric would vanish silently. The answer depends neither
// on the order of the inputs nor on their names.
#pragma once

#include <span>

#include "pipeline/load.h"

namespace flamekit {

struct Agreement {
  std::vector<MetricId> metrics;  // one for each input
  Metric shared;                  // what they go by together
};

// `wanted` is empty for the inputs' defaults. Throws UsageError if no input has it.
std::optional<Agreement> agree_on_metric(std::span<const LoadedProfile> inputs,
                                         const std::string& wanted);

// Tells what was taken for the same, and what may not be.
void report_agreement(std::span<const LoadedProfile> inputs, const Agreement& agreement,
                      const std::string& wanted, Diagnostics& diagnostics);

// For inputs without an agreement: what each measures, and then the cure.
std::string describe_disagreement(std::span<const LoadedProfile> inputs, const std::string& wanted);

// Inputs with the same key play the same part in any agreement, so they can be added up before it.
std::string agreement_key(const LoadedProfile& input, const std::string& wanted);

}  // namespace flamekit
