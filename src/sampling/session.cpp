#include "sampling/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "sampling/event_metrics.h"

namespace flamekit::perf_data {
namespace {

constexpr Reason kNoWaitingStacks{
    Severity::note, "no-off-cpu-stacks", "time off the CPU has threads but no stacks",
    "as root, record with flamekit record --off-cpu, or add -e context-switches/period=1/ to perf"};

Nanoseconds sample_time(const Stamp& stamp) {
  return stamp.time == kUntimed ? kNoTime : static_cast<Nanoseconds>(stamp.time);
}

}  // namespace

Session::Session(const EventTable& events, const Machine& machine, const ReadOptions& options,
                 ProfileBuilder& profile, Diagnostics& diagnostics)
    : events_(events),
      machine_(machine),
      options_(options),
      profile_(profile),
      diagnostics_(diagnostics),
      queue_([this](const Record& record) { report_damage([&] { apply(record); }); }),
      maps_(machine, options.symbols, locations_),
      tasks_(profile, maps_),
      stacks_(machine, maps_, locations_, broken_),
      raw_(profile.needs(), options.threads),
      wall_clock_([this](const Sample& sample, Nanoseconds duration, bool is_on_cpu) {
        raw_.add_time(sample, duration, is_on_cpu);
      }) {
  profile.set_default_root(RootBy::name);
}

void Session::report_damage(const std::function<void()>& read) {
  try {
    read();
  } catch (const Damage& damage) {
    diagnostics_.report(kDamaged, Place::byte(damage.offset()), damage.what());
  }
}

void Session::add(const RecordHeader& header, ByteReader body) {
  Record record{header, {}, body};
  bool is_whole = false;
  report_damage([&] {
    record.stamp = read_stamp(events_, header.type, body);
    is_whole = true;
  });
  if (!is_whole) return;
  if (header.type == RecordType::sample) ++samples_;
  if (record.stamp.is_total) queue_.flush();
  queue_.add(record);
}

void Session::end_round() {
  if (machine_.find_home) maps_.refresh_jit_dumps();
  queue_.end_round();
}

bool Session::follows_switches() const {
  return std::ranges::any_of(events_, &Event::reports_switches);
}

void Session::apply(const Record& record) {
  constexpr uint16_t kDroppedByFilter = 1 << 15;
  const RecordHeader& header = record.header;
  ByteReader body = record.body;
  if (record.stamp.time != kUntimed) wall_clock_.tick(sample_time(record.stamp));
  switch (header.type) {
    case RecordType::sample: return apply_sample(record);
    case RecordType::deferred_chain: return apply_deferred_chain(record);
    case RecordType::map:
    case RecordType::map_with_identity:
      if (header.mode() == CpuMode::kernel)
        return maps_.map_in_kernel(MapRecord::parse(header, body));
      if (header.mode() <= CpuMode::user) map(MapRecord::parse(header, body));
      return;
    case RecordType::rename: {
      const TaskIds task{body.read<int32_t>(), body.read<int32_t>()};
      return tasks_.rename(task, read_name(body));
    }
    case RecordType::fork:
    case RecordType::exit: return apply_task_change(record);
    case RecordType::context_switch:
    case RecordType::cpu_wide_switch: return apply_switch(record);
    case RecordType::kernel_symbol: return apply_kernel_symbol(body);
    case RecordType::lost:
      body.bytes(8);
      lost_records_ += body.read<uint64_t>();
      return;
    case RecordType::lost_samples:
      if ((header.misc & kDroppedByFilter) == 0) lost_samples_ += body.read<uint64_t>();
      return;
    default: return;  // the others say nothing about stacks or weights
  }
}

void Session::apply_task_change(const Record& record) {
  ByteReader body = record.body;
  TaskIds task;
  TaskIds parent;
  for (int32_t* id : {&task.pid, &parent.pid, &task.tid, &parent.tid}) *id = body.read<int32_t>();
  if (record.header.type == RecordType::exit) {
    wall_clock_.exit(task.tid);
    return tasks_.exit(task);
  }
  tasks_.fork(task, parent, !record.header.has_main_flag());
  if (record.stamp.time != kUntimed && follows_switches()) wall_clock_.fork(task.tid);
}

void Session::apply_switch(const Record& record) {
  const TaskIds task = record.stamp.task;
  if (task.tid <= 0 || record.stamp.time == kUntimed) return;  // the idle task, or one that is gone
  const TrackId track = tasks_.track_of(task);
  record.header.has_main_flag() ? wall_clock_.switch_out(task.tid, track)
                                : wall_clock_.switch_in(task.tid, track);
}

void Session::apply_kernel_symbol(ByteReader body) {
  const auto start = body.read<uint64_t>();
  const auto size = body.read<uint32_t>();
  body.bytes(2);
  const bool is_removal = (body.read<uint16_t>() & 1) != 0;
  if (!is_removal) maps_.add_kernel_function(start, size, read_name(body));
}

void Session::apply_sample(const Record& record) {
  const EventId id = events_.event_of_sample(record.body);
  const Event& event = events_[id];
  sample_.parse(event, record.body);
  const Stamp stamp{sample_.task.value_or(record.stamp.task), record.stamp.time};
  // While recording, a second busy core would disturb the program.
  if (record.header.mode() == CpuMode::kernel && options_.threads > 1 && !machine_.find_home) {
    maps_.read_kernel_symbols_ahead();
  }
  AddressSpace& memory = tasks_.memory_of(stamp.task.pid);
  // perf's default clock cannot be compared with a JIT's, so the JIT's last word counts.
  maps_.follow_jit(memory, event.has_own_clock ? stamp.time : UINT64_MAX);
  const LocatedStack& stack = stacks_.read(event, record.header.mode(), sample_, memory);
  if (!stack.deferred) return count(id, stamp, sample_, stack.locations);
  deferred_[stamp.task.tid].push_back(
      {id, stamp, {.period = sample_.period, .counters = sample_.counters}, stack});
}

void Session::apply_deferred_chain(const Record& record) {
  ByteReader body = record.body;
  const auto number = body.read<uint64_t>();
  std::vector<uint64_t> chain;
  read_words(body, body.read<uint64_t>(), chain);
  const TaskIds task = record.stamp.task;
  const auto waiting = deferred_.extract(task.tid);
  if (waiting.empty()) return;
  for (DeferredSample& sample : waiting.mapped()) {
    if (sample.stack.deferred == number) {
      stacks_.append_chain(chain, tasks_.memory_of(task.pid), sample.stack.locations);
    }
    count(sample.event, sample.stamp, sample.record, sample.stack.locations);
  }
}

void Session::count(EventId event, const Stamp& stamp, const SampleRecord& record,
                    std::span<const FrameId> locations) {
  const TrackId track = events_[event].has(Field::tid) ? tasks_.track_of(stamp.task) : TrackId{};
  const Nanoseconds time = sample_time(stamp);
  if (time != kNoTime && follows_switches()) {
    count_wall_time(event, stamp.task.tid, {raw_.stack(locations, track), track, time});
  }
  if (record.counters.empty()) return raw_.add({event, track, time, record.period}, locations);

  // The sample reads a group of counters, and each weighs what it has gained.
  const int32_t owner = events_[event].is_inherited ? stamp.task.tid : 0;
  for (const auto& [kernel_id, value] : record.counters) {
    const uint64_t before = std::exchange(counter_values_[{kernel_id, owner}], value);
    const EventId counted = events_.find_kernel_id(kernel_id);
    if (value <= before) continue;
    raw_.add({counted != kNo<EventId> ? counted : event, track, time, value - before}, locations);
  }
}

void Session::count_wall_time(EventId event, int32_t tid, const Sample& sample) {
  if (tid <= 0) return;
  if (events_[event].samples_switches()) return wall_clock_.switch_sample(tid, sample);
  // Events of one name are one event on several kinds of core; others would share the time.
  const Event& first = *std::ranges::find_if_not(events_, &Event::samples_switches);
  if (first.type == events_[event].type && (first.config ^ events_[event].config) << 32 == 0) {
    wall_clock_.cpu_sample(tid, sample);
  }
}

void Session::report_losses() {
  if (lost_samples() == 0) return;
  const auto lost = static_cast<double>(lost_samples());
  diagnostics_.report(kLostSamples, {},
                      fmt::format("{}, or {} of all", group_digits(Weight::from_double(lost)),
                                  format_share(lost / (lost + static_cast<double>(samples_)))));
}

void Session::finish(std::optional<Nanoseconds> end) {
  maps_.refresh_jit_dumps();
  queue_.flush();
  for (const auto& [tid, waiting] : deferred_) {
    for (const DeferredSample& sample : waiting) {
      count(sample.event, sample.stamp, sample.record, sample.stack.locations);
    }
  }
  if (end) wall_clock_.tick(*end);
  wall_clock_.finish();

  FrameNamer namer(profile_, options_);
  const NamedLocations named =
      locations_.name_all(namer, profile_.needs().tells_frames_apart(), options_.threads);
  std::move(raw_).move_to(profile_, options_, events_, named);

  report_losses();
  if (follows_switches() && std::ranges::none_of(events_, &Event::samples_switches)) {
    diagnostics_.report(kNoWaitingStacks);
  }
  broken_.report(locations_, named, profile_.profile(), machine_.architecture, diagnostics_);
  explain_unnamed_code(profile_.profile(), named.causes, diagnostics_);
}

}  // namespace flamekit::perf_data
