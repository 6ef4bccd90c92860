// The profiles that are compared, with their functions matched across builds.
#pragma once

#include "analysis/function_table.h"

namespace flamekit {

struct Run {
  Profile profile;
  MetricId metric{};
  Cost whole;  // before any filter
  bool is_after = false;

  // Only if the runs are ranges of one profile, which are compared by their rates.
  std::optional<Nanoseconds> length;
};

struct MatchedFunctions {
  // Names that differ only in what changes from build to build are one function, unless both sides
  // have just the same ones, or are of one profile.
  explicit MatchedFunctions(const std::vector<Run>& runs);

  // The function that a name is, which is added if it is new.
  GroupId function_named(std::string_view name);
  std::string_view name_of(GroupId function) const {
    return names[id_at<StringId>(index_of(function))];
  }
  size_t size() const { return names.size(); }

  StringTable names;
  std::vector<FrameGroups> groups;  // for each run
};

}  // namespace flamekit
