// How each function's cost changed from some runs to some others, and whether that is only noise.
#pragma once

#include <set>
#include <string>

#include "analysis/diff/noise.h"
#include "analysis/diff/runs.h"

namespace flamekit {

// Code runs at down to half its speed while a neighbour shares its core or its caches.
inline constexpr double kMostDrift = 2;

struct Change {
  Weight amount() const { return after - before; }

  // The means over each side's runs.
  Weight before;
  Weight after;

  bool is_noise = false;  // never, where noise cannot be judged

  // It is not noise, but with one run a side, a change in the machine's speed could be all of it.
  bool may_be_drift = false;

  // Of the amount, if the runs are pairs: its interval, and its standard error.
  Bounds bounds;
  double deviation = 0;
};

struct FunctionChange {
  bool is_noise() const { return self.is_noise && total.is_noise; }

  std::string_view name;
  Change self;
  Change total;
};

// As `main` is, which follows every change and explains none.
bool is_around_all(const FunctionChange& function, const Change& overall);

class Comparison {
 public:
  // Each side has at least one run. With `normalize`, all are scaled to the mean total after; else
  // ranges are, to the length after.
  Comparison(std::vector<Run> runs, bool normalize, std::optional<Pairing> pairing = {});

  const std::vector<Run>& runs() const { return runs_; }
  const MatchedFunctions& matched() const { return matched_; }
  const NoiseModel& noise() const { return noise_; }
  const std::vector<RunScale>& scales() const { return scales_; }
  bool is_normalized() const { return is_normalized_; }
  const Metric& metric() const { return runs_.back().profile.metrics[runs_.back().metric]; }

  // A run's part in its side's mean.
  Weight contribution(size_t run, Weight weight) const;

  const Change& overall() const { return overall_; }

  // Of that change, as a fraction of the cost before.
  Bounds relative_bounds() const { return relative_bounds_; }

  // With one run a side, of a metric that follows the machine's speed.
  bool is_open_to_drift() const { return is_open_to_drift_; }
  bool could_drift(double before, double after) const;

  // Those that cost anything on either side. Threads are not among them.
  const std::vector<FunctionChange>& functions() const { return functions_; }

  // Folded stacks and pictures have threads only as frames. A run with tracks can tell which.
  bool stands_for_thread(const Profile& profile, FrameId frame) const;

 private:
  Change change_of(std::span<const Cost> costs) const;
  void compare_functions(const std::vector<IdVector<GroupId, SelfAndTotal>>& costs);
  void judge(Change& change, bool is_significant) const;

  std::vector<Run> runs_;
  bool is_normalized_;
  MatchedFunctions matched_;
  std::set<std::string, std::less<>> thread_names_;  // without those that functions have too
  std::vector<RunScale> scales_;
  NoiseModel noise_;
  std::vector<double> parts_;  // each run's scale, over its side's count of runs
  bool is_open_to_drift_;
  Change overall_;
  Bounds relative_bounds_;
  std::vector<FunctionChange> functions_;
};

}  // namespace flamekit
