// The options that select and reshape data. They mean the same on every command and output.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "analysis/call_tree.h"
#include "base/text.h"

namespace flamekit {

struct ViewOptions {
  std::string metric;  // empty: the profile's default
  std::optional<RootBy> root;
  bool reverse = false;
  std::string zoom;  // as in `TreeShape`
};

// No name is the default. An unambiguous one may leave out perf's modifiers: `cycles` finds
// `cycles:u`.
std::optional<MetricId> find_chosen_metric(const Profile& profile, const std::string& name);

// The same, but throws UsageError, listing the metrics that there are.
MetricId choose_metric(const Profile& profile, const ViewOptions& view);

// The metrics worth offering to a user: all but the sample counts of secondary events.
std::vector<MetricId> listed_metrics(const Profile& profile);

// `cpu, samples`, for a message.
template <class MetricIds>
std::string join_metric_names(const Profile& profile, const MetricIds& ids) {
  std::vector<std::string_view> names;
  names.reserve(ids.size());
  for (const MetricId id : ids) names.emplace_back(profile.metrics[id].name);
  return join(names, ", ");
}

// The names of the listed metrics that are not among the `written`. A metric and its sample count
// are the same data, so either stands for both.
std::vector<std::string> unwritten_metrics(const Profile& profile,
                                           const std::set<MetricId>& written);

// The chosen metric with its sample counts and, unless one side was asked for, its baseline.
TreeShape shape_for(const Profile& profile, const ViewOptions& view);

}  // namespace flamekit
