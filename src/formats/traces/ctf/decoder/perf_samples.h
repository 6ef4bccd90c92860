// The events of `perf data convert --to-ctf`.
//
// With `--all` it adds the names of threads, and where each mapping starts. It leaves out a
// mapping's size and its offset in the file, so addresses stay as they were in memory.
#pragma once

#include "formats/reader.h"
#include "formats/traces/ctf/decoder/address_spaces.h"
#include "formats/traces/ctf/decoder/event.h"
#include "sampling/event_metrics.h"

namespace flamekit::ctf {

class PerfSamples {
 public:
  explicit PerfSamples(ReadContext& context)
      : context_(context), events_(context.profile, context.options.sampling()) {}

  // Returns false if the event is not perf's.
  bool read(const Event& event);

  // Makes the first event's metric the default, if there was a sample.
  void finish();

 private:
  bool read_task_event(const Event& event);
  void read_sample(const Event& event);
  StackId read_stack(const Event& event, int64_t pid);
  FrameId frame_at(int64_t pid, uint64_t address, FrameKind kind);

  ReadContext& context_;
  sampling::EventMetrics events_;
  AddressSpaces spaces_;
  std::map<int64_t, std::string> thread_names_;
  HashMap<std::tuple<uintptr_t, uint64_t, FrameKind>, FrameId> frames_;  // by file and address
  std::vector<FrameId> chain_;
  std::optional<MetricId> first_metric_;
};

}  // namespace flamekit::ctf
