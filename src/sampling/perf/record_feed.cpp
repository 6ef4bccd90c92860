#include "sampling/perf/record_feed.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sampling/event_metrics.h"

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
                       Diagnostics& diagnostics)
    : events_(events),
      machine_(machine),
      session_(session),
      diagnostics_(diagnostics),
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

void RecordFeed::end_round() {
  // First, so that the samples which this round releases find the code that was compiled for them.
  if (machine_.is_live()) session_.maps().refresh_jit_dumps();
  queue_.end_round();
}

bool RecordFeed::follows_switches() const {
  return std::ranges::any_of(events_, &Event::reports_switches);
}

void RecordFeed::apply(const Record& record) {
  constexpr uint16_t kDroppedByFilter = 1 << 15;
  const RecordHeader& header = record.header;
  ByteReader body = record.body;
  if (record.stamp.time != kUntimed) session_.wall_clock().tick(sample_time(record.stamp));
  switch (header.type) {
    case RecordType::sample: return apply_sample(record);
    case RecordType::deferred_chain: return apply_deferred_chain(record);
    case RecordType::map:
    case RecordType::map_with_identity:
      if (header.mode() == CpuMode::kernel)
        return session_.maps().map_in_kernel(parse_map(header, body));
      if (header.mode() <= CpuMode::user) session_.map(parse_map(header, body));
      return;
    case RecordType::rename: {
      const TaskIds task{body.read<int32_t>(), body.read<int32_t>()};
      return session_.tasks().rename(task, read_name(body));
    }
    case RecordType::fork:
    case RecordType::exit: return apply_task_change(record);
    case RecordType::context_switch:
    case RecordType::cpu_wide_switch: return apply_switch(record);
    case RecordType::kernel_symbol: return apply_kernel_symbol(body);
    case RecordType::lost:
      body.bytes(8);  // the event's id
      lost_records_ += body.read<uint64_t>();
      return;
    case RecordType::lost_samples:
      if ((header.misc & kDroppedByFilter) == 0) lost_samples_ += body.read<uint64_t>();
      return;
    default: return;  // the others say nothing about stacks or weights
  }
}

void RecordFeed::apply_task_change(const Record& record) {
  ByteReader body = record.body;
  TaskIds task;
  TaskIds parent;
  for (int32_t* id : {&task.pid, &parent.pid, &task.tid, &parent.tid}) *id = body.read<int32_t>();
  if (record.header.type == RecordType::exit) {
    session_.wall_clock().exit(task.tid);
    return session_.tasks().exit(task);
  }
  // perf makes up a fork for each process that already ran, and then lists its mappings.
  const bool is_made_up = record.header.has_main_flag();
  session_.tasks().fork(task, parent, /*inherits_memory=*/!is_made_up);
  if (record.stamp.time != kUntimed && follows_switches()) session_.wall_clock().fork(task.tid);
}

void RecordFeed::apply_switch(const Record& record) {
  const bool leaves_cpu = record.header.has_main_flag();
  const TaskIds task = record.stamp.task;
  if (task.tid <= 0 || record.stamp.time == kUntimed) return;  // the idle task, or one that is gone
  const TrackId track = session_.tasks().track_of(task);
  leaves_cpu ? session_.wall_clock().switch_out(task.tid, track)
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
  sample_.parse(event, record.body);
  const Stamp stamp{sample_.task.value_or(record.stamp.task), record.stamp.time};
  const ThreadStack stack =
      stack_.read(machine_.architecture, event, record.header.mode(), sample_);
  // perf's default clock cannot be compared with the one that a JIT goes by.
  const std::span locations = session_.locate(
      stamp.task.pid, stack, event.has_own_clock ? std::optional(stamp.time) : std::nullopt);
  if (!stack_.deferred()) return count(id, stamp, sample_, locations);
  deferred_[stamp.task.tid].push_back({id,
                                       stamp,
                                       {.period = sample_.period, .counters = sample_.counters},
                                       *stack_.deferred(),
                                       {locations.begin(), locations.end()}});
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
    session_.samples().add({counted != kNo<EventId> ? counted : event, track, time, value - before},
                           locations);
  }
}

void RecordFeed::count_wall_time(EventId event, int32_t tid, const Sample& sample) {
  if (tid <= 0) return;
  if (events_[event].samples_switches()) return session_.wall_clock().switch_sample(tid, sample);
  // Time on the CPU goes to the samples of one event, or the events would each get a part of it. A
  // hybrid CPU has that event once for each kind of core, which is in the top half of `config`.
  const Event& first = *std::ranges::find_if_not(events_, &Event::samples_switches);
  const auto code_of = [](const Event& each) {
    return std::pair(each.type, each.config & UINT32_MAX);
  };
  if (code_of(events_[event]) == code_of(first)) {
    session_.wall_clock().cpu_sample(tid, sample);
  }
}

void RecordFeed::report_losses() {
  if (lost_samples() == 0) return;
  const auto lost = static_cast<double>(lost_samples());
  diagnostics_.report(kLostSamples, {},
                      fmt::format("{}, or {} of all", group_digits(Weight::from_double(lost)),
                                  format_share(lost / (lost + static_cast<double>(samples_)))));
}

void RecordFeed::finish(std::optional<Nanoseconds> end) {
  session_.maps().refresh_jit_dumps();
  queue_.flush();
  // These never got their user frames, and count without them.
  for (const auto& [tid, waiting] : deferred_) {
    for (const DeferredSample& sample : waiting) {
      count(sample.event, sample.stamp, sample.record, sample.locations);
    }
  }
  if (end) session_.wall_clock().tick(*end);

  report_losses();
  if (follows_switches() && std::ranges::none_of(events_, &Event::samples_switches)) {
    diagnostics_.report(kNoWaitingStacks);
  }
  IdVector<EventId, std::string> names;
  for (const Event& event : events_) names.add(event.name);
  session_.finish(names);
}

}  // namespace flamekit::sampling
