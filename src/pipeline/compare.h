// From the runs before and after a change to their comparison.
#pragma once

#include "analysis/diff/comparison.h"
#include "pipeline/load.h"

namespace flamekit {

inline constexpr Reason kCompared{Severity::note, "compared", "the profile is a difference", ""};
inline constexpr Reason kDrift{
    Severity::note, "drift",
    "with one run a side, the machine's drift could explain a change of up to 2×",
    "to tell, run both programs with `flamekit compare`"};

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

// The same for runs that were made in pairs, which are copied. Their origins are their commands.
LoadedComparison compare_pairs(std::span<const LoadedProfile> before,
                               std::span<const LoadedProfile> after, const std::string& metric,
                               Pairing pairing);

// Compares two ranges of a profile that is not yet filtered: `base`, and the time in the filters of
// `options`. Unless they are normalized, the first is scaled to the length of the second.
LoadedComparison compare_ranges(const LoadedProfile& whole, Interval base,
                                const LoadOptions& options, bool normalize);

// The comparison as a profile, for any output format. Its default root says whether it has roots.
// Unless it is given a `caption`, that says how noise was judged.
LoadedProfile as_profile(const LoadedComparison& loaded, std::optional<RootBy> root,
                         std::vector<std::string> caption = {});

}  // namespace flamekit
