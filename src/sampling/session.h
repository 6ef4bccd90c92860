// Turns the kernel's records into a profile, whether they come from a file or from the kernel.
//
// Records are put in time order and applied. A sample is unwound at once, to locations; those are
// named at the end, each once.
#pragma once

#include "sampling/raw_samples.h"
#include "sampling/perf/record_queue.h"
#include "sampling/stack_reader.h"
#include "sampling/tasks.h"
#include "sampling/wall_clock.h"

namespace flamekit::perf_data {

class Session {
 public:
  // `events` and `machine` may be filled in later, before the first record that needs them.
  Session(const EventTable& events, const Machine& machine, const ReadOptions& options,
          ProfileBuilder& profile, Diagnostics& diagnostics);

  // A record that is damaged inside is reported, and the next ones are still read.
  void add(const RecordHeader& header, ByteReader body);
  void end_round();

  // For what existed before the recording began.
  void name_thread(TaskIds task, std::string_view name) { tasks_.rename(task, name); }
  void map(const MapRecord& record) { maps_.map(tasks_.memory_of(record.task.pid), record); }

  uint64_t samples() const { return samples_; }
  uint64_t lost_samples() const { return std::max(lost_records_, lost_samples_); }

  // `end` is when a recording stopped, if that is known: threads that sleep have slept until then.
  void finish(std::optional<Nanoseconds> end = std::nullopt);

 private:
  // A sample that waits for its user frames.
  struct DeferredSample {
    EventId event;
    Stamp stamp;
    SampleRecord record;  // only its period and counters
    LocatedStack stack;
  };

  void report_damage(const std::function<void()>& read);
  void apply(const Record& record);
  void apply_task_change(const Record& record);
  void apply_switch(const Record& record);
  void apply_kernel_symbol(ByteReader body);
  void apply_sample(const Record& record);
  void apply_deferred_chain(const Record& record);
  void count(EventId event, const Stamp& stamp, const SampleRecord& record,
             std::span<const FrameId> locations);
  void count_wall_time(EventId event, int32_t tid, const Sample& sample);
  bool follows_switches() const;
  void report_losses();

  const EventTable& events_;
  const Machine& machine_;
  const ReadOptions& options_;
  ProfileBuilder& profile_;
  Diagnostics& diagnostics_;

  RecordQueue queue_;
  Locations locations_;
  MemoryMaps maps_;
  Tasks tasks_;
  BrokenStacks broken_;
  StackReader stacks_;
  RawSamples raw_;
  WallClock wall_clock_;

  SampleRecord sample_;
  HashMap<std::tuple<uint64_t, int32_t>, uint64_t> counter_values_;  // by kernel id and thread
  std::map<int32_t, std::vector<DeferredSample>> deferred_;          // by thread
  uint64_t samples_ = 0;
  uint64_t lost_records_ = 0;
  uint64_t lost_samples_ = 0;  // newer releases of perf count the same losses again in these
};

}  // namespace flamekit::perf_data
