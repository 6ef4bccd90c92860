// Tells a Session what the kernel's perf records say, whether they come from a file or from the
// kernel itself.
//
// Each CPU has a buffer of its own, so records arrive out of order: a sample may come before the
// mapping that it lies in. They therefore wait in a RecordQueue, which gives them back by time.
#pragma once

#include "sampling/perf/losses.h"
#include "sampling/perf/record_queue.h"
#include "sampling/perf/sample_stack.h"
#include "sampling/perf/wakeups.h"
#include "sampling/session.h"
#include "sampling/task_listener.h"

namespace flamekit::sampling {

class RecordFeed {
 public:
  // `events` and `machine` may be filled in later, before the first record that needs them.
  RecordFeed(const EventTable& events, const Machine& machine, Session& session,
             Diagnostics& diagnostics, TaskListener* listener = nullptr);

  // A record that is damaged inside is reported, and the next ones are still read.
  void add(const RecordHeader& header, ByteReader body);

  // To be called each time that all the CPUs' buffers have been emptied once.
  void end_round() { queue_.end_round(); }

  // Instead of that, where it is known that no older record is still to come.
  void apply_up_to(uint64_t time);

  uint64_t samples() const { return samples_; }
  Losses& losses() { return losses_; }

  // Applies all that is left. `end` is when a recording stopped, if that is known: threads that
  // sleep have slept until then.
  void flush(std::optional<Nanoseconds> end = std::nullopt);
  void report(Diagnostics& diagnostics) const;
  EventNames event_names() const { return events_.distinct_names(); }

  // All that, and finishes the session.
  void finish();

 private:
  // The kernel may put off a sample's user frames until its thread returns to user code. They then
  // come in a record of their own, which has the same `number`.
  struct DeferredSample {
    EventId event;
    Stamp stamp;
    SampleRecord record;  // only its period and counters
    uint64_t number;
    std::vector<FrameId> locations;
  };

  void report_damage(const std::function<void()>& read);
  void apply(const Record& record);
  void apply_map(const Record& record);
  void apply_rename(const Record& record);
  void apply_task_change(const Record& record);
  void apply_switch(const Record& record);
  void apply_kernel_symbol(ByteReader body);
  void apply_sample(const Record& record);
  void apply_tracepoint(const Event& event, const Record& record, ByteReader fields);
  std::span<const FrameId> locate(const Event& event, const Stamp& stamp, const ThreadStack& stack);
  void apply_deferred_chain(const Record& record);
  TaskIds task_of_sample(const Event& event, const Stamp& stamp) const;
  void count(EventId event, const Stamp& stamp, const SampleRecord& record,
             std::span<const FrameId> locations);
  void count_wall_time(EventId event, int32_t tid, const Sample& sample);
  bool follows_switches() const;
  bool is_sampled_elsewhere(const Stamp& stamp) const;
  std::optional<DateRange> date_of(const Stamp& stamp) const;

  const EventTable& events_;
  const Machine& machine_;
  Session& session_;
  Diagnostics& diagnostics_;
  TaskListener* listener_;
  RecordQueue queue_;

  SampleRecord sample_;
  SampleStack stack_;
  Wakeups wakeups_{session_};
  HashMap<std::tuple<uint64_t, int32_t>, uint64_t> counter_values_;  // by kernel id and thread
  std::map<int32_t, std::vector<DeferredSample>> deferred_;          // by thread
  uint64_t samples_ = 0;
  uint64_t first_time_ = kUntimed;
  Losses losses_;
};

}  // namespace flamekit::sampling
