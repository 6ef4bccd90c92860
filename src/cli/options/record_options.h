// The options that say what to record, and how. They also take what perf's users type.
#pragma once

#include "console/command_line.h"
#include "console/console.h"
#include "record/recorder.h"

namespace flamekit::cli {

class RecordOptions {
 public:
  explicit RecordOptions(CommandLine& command_line);

  const Recorder& recorder() const { return *recorder_; }

  std::optional<size_t> most_files() const { return most_files_; }

  // Throws UsageError.
  RecordRequest request(const Arguments& words_after_dashes, Console& console) const;

 private:
  void declare_subject(CommandLine& command_line);
  void declare_sampling(CommandLine& command_line);
  void declare_intervals(CommandLine& command_line);
  void declare_stacks(CommandLine& command_line);
  void take_call_graph(const std::string& text);

  RecordRequest request_;
  Arguments processes_;
  std::optional<size_t> most_files_;
  bool wants_branch_records_ = false;
  const Recorder* recorder_ = &recorders().front();
};

}  // namespace flamekit::cli
