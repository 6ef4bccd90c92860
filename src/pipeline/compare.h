// From the runs before and after a change to their comparison.
#pragma once

#include "analysis/diff/comparison.h"
#include "pipeline/load.h"

namespace flamekit {

inline constexpr Reason kCompared{Severity::note, "compared", "the profile is a difference", ""};

struct LoadedComparison {
  Comparison comparison;
  std::string title;
  std::vector<std::string> remarks;
  Diagnostics diagnostics;
};

// Each profile is one run. Throws Error if one is empty, if they have no metric in common, or if
// the filters kept nothing of any.
LoadedComparison compare_profiles(std::vector<LoadedProfile> before,
                                  std::vector<LoadedProfile> after, const std::string& metric,
                                  bool normalize);

// Compares two ranges of a profile that is not yet filtered: `base`, and the time in the filters of
// `options`. Unless they are normalized, the first is scaled to the length of the second.
LoadedComparison compare_ranges(const LoadedProfile& whole, Interval base,
                                const LoadOptions& options, bool normalize);

// The comparison as a profile, for any output format. Its default root says whether it has roots.
LoadedProfile as_profile(const LoadedComparison& loaded, std::optional<RootBy> root);

}  // namespace flamekit
