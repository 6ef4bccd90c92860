// The analysis of one profile under the user's filters and metric. It computes nothing itself: it
// asks what `top` asks, when a view first needs the answer, and remembers that.
#pragma once

#include <future>
#include <map>
#include <memory>

#include "analysis/call_graph.h"
#include "analysis/filters/frame_match.h"
#include "terminal/state.h"

namespace flamekit::terminal {

// One metric's costs by function.
struct Weighing {
  Weighing(const Profile& profile, MetricId metric, WeighedStacks::Waits waits)
      : stacks(profile, metric, waits), table(profile, stacks) {}

  WeighedStacks stacks;
  FunctionTable table;
};

class Figures {
 public:
  // A metric that the profile lacks gives way to its default.
  Figures(std::shared_ptr<const Profile> filtered, const Profile& unfiltered, const State& state);

  const std::shared_ptr<const Profile>& shared_profile() const { return profile_; }
  const Profile& profile() const { return *profile_; }
  const ViewOptions& view() const { return view_; }
  MetricId metric() const { return metric_; }
  const std::string& unit() const { return profile_->metrics[metric_].unit; }

  // Set if this is a difference: the metric before.
  std::optional<MetricId> baseline() const { return baseline_; }

  // Shares are of the first. The second is the part of the profile that the filters kept.
  Weight whole() const { return whole_; }
  double kept_share() const { return kept_share_; }

  // Whether the two states have the same figures.
  static bool serve_both(const State& a, const State& b);

  // Starts on the table of functions on another thread, for when the user asks for it.
  void work_ahead();

  const CallTree& tree();
  const Weighing& weighing(MetricId metric);
  const FunctionTable& functions() { return weighing(metric_).table; }
  std::optional<GroupId> function_named(std::string_view name);

  // For lines, instructions and calls, which show a wait where it is.
  const Weighing& weighing_to_leaves(MetricId metric);
  FrameMarks frames_named(std::string_view name) const;

 private:
  using Weighed = std::shared_future<Weighing>;

  const Weighed& weigh(MetricId metric, WeighedStacks::Waits waits, std::launch when);

  std::shared_ptr<const Profile> profile_;
  ViewOptions view_;
  MetricId metric_;
  std::optional<MetricId> baseline_;
  Weight whole_;
  double kept_share_;
  std::optional<CallTree> tree_;
  std::map<std::pair<MetricId, WeighedStacks::Waits>, Weighed> weighings_;
};

}  // namespace flamekit::terminal
