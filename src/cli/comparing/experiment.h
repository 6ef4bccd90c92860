// Records pairs of runs until the answer is clear, or the plan says to stop.
#pragma once

#include <map>

#include "analysis/diff/findings.h"
#include "cli/comparing/pair_runner.h"
#include "console/console.h"
#include "pipeline/compare.h"
#include "record/stopwatch.h"

namespace flamekit::cli {

struct Plan {
  BothSides<Side> sides;
  bool is_together = false;
  std::optional<size_t> cores;  // to share; else as many as the warm-up kept busy
  size_t warm_ups = 1;
  std::optional<size_t> pairs;  // exactly so many
  std::optional<std::chrono::milliseconds> most_time;
  Tolerance tolerance;

  // Its metric may be `kCpuTimeMetric` or `kWallTimeMetric`, which the experiment adds.
  LoadOptions loading;
};

struct Conclusion {
  std::unique_ptr<LoadedComparison> loaded;  // stays in place, for the causes' sake
  Findings findings;
};

class Experiment {
 public:
  // No other thread may be at work. From now on, Ctrl-C only cuts the experiment short.
  Experiment(const Plan& plan, Console& console);

  // Throws Error if a command fails, or if no pair was finished.
  Conclusion run();

 private:
  bool warm_up();
  bool add_pair();
  LoadedProfile load(size_t side, trials::TrialResult result);
  Ending run_pairs();
  bool is_time_up(std::chrono::milliseconds next_pair) const;
  bool is_settled();
  Conclusion conclude(Stopping stopping) const;
  std::string describe_progress() const;

  size_t pairs() const { return runs_[0].size(); }

  const Plan& plan_;
  Console& console_;
  Stopwatch stopwatch_{std::nullopt};
  PairRunner runner_;
  size_t cores_ = 0;
  bool is_warm_ = false;

  BothSides<std::vector<LoadedProfile>> runs_;
  RunCosts costs_;
  bool has_kept_any_ = false;  // of any run, by the filters
  Diagnostics notes_;          // one of each kind, however many runs have it
  std::map<std::string, size_t, std::less<>> runs_with_note_;  // by its code

  size_t next_look_ = 1;
  std::optional<size_t> first_clear_look_;
  Bounds latest_bounds_;
};

}  // namespace flamekit::cli
