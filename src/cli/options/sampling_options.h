// The options that say how a program is sampled. They also take what perf's users type.
#pragma once

#include "console/command_line.h"
#include "console/console.h"
#include "record/recorder.h"

namespace flamekit::cli {

class SamplingOptions {
 public:
  // `bare_heap` is what `--heap` means without a word.
  explicit SamplingOptions(unsigned default_frequency = RecordRequest().frequency,
                           sampling::HeapMode bare_heap = sampling::HeapMode::sampled)
      : request_{.frequency = default_frequency}, bare_heap_(bare_heap) {}

  void declare(CommandLine& command_line);

  const Recorder& recorder() const {
    return request_.heap != sampling::HeapMode::none ? heap_recorder() : *recorder_;
  }

  // It has nothing to record yet.
  RecordRequest request(Console& console) const;

 private:
  void declare_events(CommandLine& command_line);
  void declare_heap(CommandLine& command_line);
  void declare_stacks(CommandLine& command_line);
  void take_call_graph(const std::string& text);

  RecordRequest request_;
  sampling::HeapMode bare_heap_;
  const CommandLine* command_line_ = nullptr;
  bool wants_branch_records_ = false;
  const Recorder* recorder_ = &recorders().front();
};

}  // namespace flamekit::cli
