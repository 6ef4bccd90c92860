#include "sampling/perf/record_feed.h"

#include <algorithm>
#include <utility>

namespace flamekit::sampling {
namespace {

constexpr Reason kNoWaitingStacks{
    Severity::note, "no-off-cpu-stacks", "time off the CPU has threads but no stacks",
    "as root, record with flamekit record --off-cpu, or add -e context-switches/period=1/ to perf"};

Nanoseconds sample_time(const Stamp& stamp) {
  return stamp.time == kUntimed ? kNoTime : static_cast<Nanoseconds>(stamp.time);
}

}  // namespace

RecordFeed::RecordFeed(const EventTable& events, const Machine& machine, Session& session,
                       Diagnostics& diagnostics, TaskListener* listener)
    : events_(events),
      machine_(machine),
      session_(session),
      diagnostics_(diagnostics),
      listener_(listener),
      queue_([this](const Record& record) { report_damage([&] { apply(record); }); }) {}

void RecordFeed::report_damage(const std::function<void()>& read) {
  try {
    read();
  } catch (const Damage& damage) {
    diagnostics_.report(kDamaged, Place::byte(damage.offset()), damage.what());
  }
}

void RecordFeed::add(const RecordHeader& header, ByteReader body) {
  Record record{header, {}, body};
  bool is_whole = false;
  report_damage([&] {
    record.stamp = read_stamp(events_, header.type, body);
    is_whole = true;
  });
  if (!is_whole) return;
  if (header.type == RecordType::sample) ++samples_;
  // A total has no time, so the queue would pass it on at once, ahead of the mappings that its
  // stack lies in.
  if (record.stamp.is_total) queue_.flush();
  queue_.add(record);
}

void RecordFeed::apply_up_to(uint64_t time) {
  // First, so that the samples find the code that was compiled for them.
  session_.maps().refresh_jit_dumps();
  queue_.release_up_to(time);
}

bool RecordFeed::is_sampled_elsewhere(const Stamp& stamp) const {
  return listener_ != nullptr &&
         listener_->is_sampled_elsewhere(stamp.task.pid, sample_time(stamp));
}

bool RecordFeed::follows_switches() const {
  return std::ranges::any_of(events_, &Event::reports_switches);
}

void RecordFeed::apply(const Record& record) {
  const RecordHeader& header = record.header;
  ByteReader body = record.body;
  if (record.stamp.time != kUntimed) session_.wall_clock().tick(sample_time(record.stamp));
  if (first_time_ == kUntimed) first_time_ = record.stamp.time;
  switch (header.type) {
    case RecordType::sample: return apply_sample(record);
    case RecordType::deferred_chain: return apply_deferred_chain(record);
    case RecordType::map:
    case RecordType::map_with_identity: return apply_map(record);
    case RecordType::rename: return apply_rename(record);
    case RecordType::fork:
    case RecordType::exit: return apply_task_change(record);
    case RecordType::context_switch:
    case RecordType::cpu_wide_switch: return apply_switch(record);
    case RecordType::kernel_symbol: return apply_kernel_symbol(body);
    default: return losses_.add(header, body);  // the others say nothing about stacks or weights
  }
}

std::optional<DateRange> RecordFeed::date_of(const Stamp& stamp) const {
  if (machine_.is_live()) return date_on_monotonic_clock(stamp.time);
  return machine_.dates.date_of(stamp.time, first_time_);
}

void RecordFeed::apply_map(const Record& record) {
  losses_.add(record.header, record.body);
  MapRecord map = parse_map(record.header, record.body);
  map.made = date_of(record.stamp);
  if (record.header.mode() == CpuMode::kernel) return session_.maps().map_in_kernel(map);
  if (record.header.mode() > CpuMode::user) return;
  session_.map(map);
  if (listener_ != nullptr && map.is_code) listener_->mapped(map, /*was_there_before=*/false);
}

void RecordFeed::apply_rename(const Record& record) {
  ByteReader body = record.body;
  const TaskIds task{body.read<int32_t>(), body.read<int32_t>()};
  if (listener_ != nullptr && record.header.has_main_flag()) {
    listener_->executed(task.pid);
    session_.tasks().exec(task.pid);
  }
  session_.tasks().rename(task, read_name(body));
  if (record.header.has_main_flag() && record.stamp.time != kUntimed && follows_switches() &&
      !is_sampled_elsewhere(record.stamp)) {
    session_.wall_clock().runs(task.tid, session_.tasks().track_of(task));
  }
}

void RecordFeed::apply_task_change(const Record& record) {
  ByteReader body = record.body;
  TaskIds task;
  TaskIds parent;
  for (int32_t* id : {&task.pid, &parent.pid, &task.tid, &parent.tid}) *id = body.read<int32_t>();
  if (record.header.type == RecordType::exit) {
    session_.wall_clock().exit(task.tid);
    session_.tasks().exit(task);
    if (listener_ != nullptr) listener_->exited(task);
    return;
  }
  // perf makes up a fork for each process that already ran, and then lists its mappings.
  const bool is_made_up = record.header.has_main_flag();
  session_.tasks().fork(task, parent, /*inherits_memory=*/!is_made_up);
  if (record.stamp.time != kUntimed && follows_switches() &&
      !is_sampled_elsewhere({task, record.stamp.time})) {
    session_.wall_clock().fork(task.tid);
  }
  if (listener_ != nullptr) listener_->forked(task, parent, /*inherits_memory=*/true);
}

void RecordFeed::apply_switch(const Record& record) {
  const bool leaves_cpu = record.header.has_main_flag();
  const TaskIds task = record.stamp.task;
  if (task.tid <= 0 || record.stamp.time == kUntimed) return;  // the idle task, or one that is gone
  // Records from before the other sampler took the thread may have come after it did.
  if (is_sampled_elsewhere(record.stamp)) return session_.wall_clock().exit(task.tid);
  const TrackId track = session_.tasks().track_of(task);
  leaves_cpu ? session_.wall_clock().switch_out(task.tid, track, record.header.is_preemption())
             : session_.wall_clock().switch_in(task.tid, track);
}

void RecordFeed::apply_kernel_symbol(ByteReader body) {
  const auto start = body.read<uint64_t>();
  const auto size = body.read<uint32_t>();
  body.bytes(2);  // the kind of symbol
  const bool is_removal = (body.read<uint16_t>() & 1) != 0;
  if (!is_removal) session_.maps().add_kernel_function(start, size, read_name(body));
}

void RecordFeed::apply_sample(const Record& record) {
  const EventId id = events_.event_of_sample(record.body);
  const Event& event = events_[id];
  const bool is_first_event = id == EventId{};
  if ((is_first_event || event.samples_switches()) && is_sampled_elsewhere(record.stamp)) return;
  sample_.parse(event, record.body);
  if (sample_.fields && follows_switches()) apply_tracepoint(event, record, *sample_.fields);
  if (!event.is_metric) return;
  const Stamp stamp{task_of_sample(event, record.stamp), record.stamp.time};
  const ThreadStack stack =
      stack_.read(machine_.architecture, event, record.header.mode(), sample_);
  const std::span locations = locate(event, stamp, stack);
  if (session_.maps().has_doubts()) session_.maps().note_use(locations, date_of(stamp));
  if (listener_ != nullptr && is_first_event) {
    listener_->sampled(stamp.task, sample_.period, session_.was_cut());
  }
  if (!stack_.deferred()) return count(id, stamp, sample_, locations);
  deferred_[stamp.task.tid].push_back({id,
                                       stamp,
                                       {.period = sample_.period, .counters = sample_.counters},
                                       *stack_.deferred(),
                                       {locations.begin(), locations.end()}});
}

// perf's default clock cannot be compared with the one that a JIT goes by.
std::span<const FrameId> RecordFeed::locate(const Event& event, const Stamp& stamp,
                                            const ThreadStack& stack) {
  return session_.locate(stamp.task.pid, stack,
                         event.has_own_clock ? std::optional(stamp.time) : std::nullopt);
}

void RecordFeed::apply_tracepoint(const Event& event, const Record& record, ByteReader fields) {
  const TaskIds task = record.stamp.task;
  wakeups_.learn_id(task.tid, fields);
  const std::optional<int32_t> woken =
      event.samples_wakeups() ? wakeups_.woken_in(event, fields) : std::nullopt;
  if (!woken) return;
  ThreadStack stack = stack_.read(machine_.architecture, event, record.header.mode(), sample_);
  if (!session_.tasks().knows(task)) stack = {.system_frames = stack.system_frames};
  wakeups_.add(*woken, task, locate(event, record.stamp, stack));
}

// perf's BPF sampler packs a thread's two ids into one word. Its totals have the thread's in the
// top half. The single waits of perf 6.16 have it in the bottom half, a slip that a later patch
// corrects, and no file says which it has. So the threads of the recording have the last word.
TaskIds RecordFeed::task_of_sample(const Event& event, const Stamp& stamp) const {
  if (!event.is_off_cpu_time()) return stamp.task;
  TaskIds task = stamp.task;
  if (sample_.waiter) {
    const auto top = static_cast<int32_t>(*sample_.waiter >> 32);
    const auto bottom = static_cast<int32_t>(*sample_.waiter);
    task = stamp.is_total ? TaskIds{bottom, top} : TaskIds{top, bottom};
  }
  const TaskIds swapped{task.tid, task.pid};
  const Tasks& tasks = session_.tasks();
  return !tasks.knows(task) && tasks.knows(swapped) ? swapped : task;
}

void RecordFeed::apply_deferred_chain(const Record& record) {
  ByteReader body = record.body;
  const auto number = body.read<uint64_t>();
  std::vector<uint64_t> chain;
  read_words(body, body.read<uint64_t>(), chain);
  std::ranges::replace_if(chain, is_chain_marker, 0);
  const TaskIds task = record.stamp.task;
  const auto waiting = deferred_.extract(task.tid);
  if (waiting.empty()) return;
  for (DeferredSample& sample : waiting.mapped()) {
    if (sample.number == number) session_.locate_chain(task.pid, chain, sample.locations);
    session_.maps().note_use(sample.locations, date_of(sample.stamp));
    count(sample.event, sample.stamp, sample.record, sample.locations);
  }
}

void RecordFeed::count(EventId event, const Stamp& stamp, const SampleRecord& record,
                       std::span<const FrameId> locations) {
  const TrackId track =
      events_[event].has(Field::tid) ? session_.tasks().track_of(stamp.task) : TrackId{};
  const Nanoseconds time = sample_time(stamp);
  if (time != kNoTime && follows_switches()) {
    count_wall_time(event, stamp.task.tid,
                    {session_.samples().stack(locations, track), track, time});
  }
  if (record.counters.empty())
    return session_.samples().add({event, track, time, record.period}, locations);

  // The sample reads a group of counters, and each weighs what it has gained.
  const int32_t owner = events_[event].is_inherited ? stamp.task.tid : 0;
  for (const auto& [kernel_id, value] : record.counters) {
    const uint64_t before = std::exchange(counter_values_[{kernel_id, owner}], value);
    const EventId counted = events_.find_kernel_id(kernel_id);
    if (value <= before) continue;
    if (counted == kNo<EventId>) {
      diagnostics_.report(kDamaged, {}, "a counter is of no known event");
    } else {
      session_.samples().add({counted, track, time, value - before}, locations);
    }
  }
}

void RecordFeed::count_wall_time(EventId event, int32_t tid, const Sample& sample) {
  if (tid <= 0) return;
  if (events_[event].samples_switches()) return session_.wall_clock().switch_sample(tid, sample);
  // Time on the CPU goes to the samples of one event, or the events would each get a part of it. A
  // hybrid CPU has that event once for each kind of core, which is in the top half of `config`.
  if (events_[event].samples_wakeups()) return;
  const Event& first = *std::ranges::find_if(events_, [](const Event& each) {
    return !each.samples_switches() && !each.samples_wakeups();
  });
  const auto code_of = [](const Event& each) {
    return std::pair(each.type, each.config & UINT32_MAX);
  };
  if (code_of(events_[event]) == code_of(first)) {
    session_.wall_clock().cpu_sample(tid, sample);
  }
}

void RecordFeed::flush(std::optional<Nanoseconds> end) {
  session_.maps().refresh_jit_dumps();
  queue_.flush();
  // These never got their user frames, and count without them.
  for (const auto& [tid, waiting] : deferred_) {
    for (const DeferredSample& sample : waiting) {
      count(sample.event, sample.stamp, sample.record, sample.locations);
    }
  }
  if (end) session_.wall_clock().tick(*end);
}

void RecordFeed::report(Diagnostics& diagnostics) const {
  losses_.report(samples_, follows_switches(), diagnostics);
  if (follows_switches() && std::ranges::none_of(events_, &Event::samples_switches)) {
    diagnostics.report(kNoWaitingStacks);
  }
}

void RecordFeed::finish() {
  flush();
  report(diagnostics_);
  session_.finish(event_names());
}

}  // namespace flamekit::sampling
