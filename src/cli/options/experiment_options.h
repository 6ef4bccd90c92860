// The options that say which two commands to compare, and how. They also take what hyperfine's
// users type.
#pragma once

#include "cli/comparing/experiment.h"
#include "cli/options/sampling_options.h"

namespace flamekit::cli {

class ExperimentOptions {
 public:
  explicit ExperimentOptions(CommandLine& command_line);

  // Throws UsageError.
  Plan plan(LoadOptions loading, Console& console) const;

 private:
  void declare_running(CommandLine& command_line);
  void declare_judging(CommandLine& command_line);
  Tolerance tolerance() const;

  Plan plan_;
  Arguments commands_;
  Arguments preparations_;
  std::string shell_ = "default";
  bool shows_output_ = false;
  double same_within_ = HUGE_VAL;
  double most_growth_ = HUGE_VAL;
  SamplingOptions sampling_;
};

}  // namespace flamekit::cli
