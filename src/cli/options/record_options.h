// The options that say what to record, and how. They also take what perf's users type.
#pragma once

#include "cli/options/sampling_options.h"

namespace flamekit::cli {

class RecordOptions {
 public:
  explicit RecordOptions(CommandLine& command_line);

  const Recorder& recorder() const { return sampling_.recorder(); }

  std::optional<size_t> most_files() const { return most_files_; }

  // Throws UsageError.
  RecordRequest request(const Arguments& words_after_dashes, Console& console) const;

 private:
  void declare_subject(CommandLine& command_line);
  void declare_intervals(CommandLine& command_line);

  Arguments command_;
  Arguments processes_;
  bool whole_machine_ = false;
  std::optional<std::chrono::milliseconds> duration_;
  std::optional<std::chrono::milliseconds> every_;
  std::optional<size_t> most_files_;
  SamplingOptions sampling_;
};

}  // namespace flamekit::cli
