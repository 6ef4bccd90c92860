#include "formats/traces/perfetto/sequence.h"

#include <fmt/format.h>

#include "formats/traces/perfetto/fields.h"

namespace flamekit::perfetto {
namespace {

constexpr Reason kUndefinedId{Severity::warning, "undefined-id",
                              "a packet uses a name or stack that the trace does not define",
                              "it reads as unknown; record with a larger buffer"};

// By their numbers, and as perf names them.
constexpr std::string_view kPerfCounters[] = {
    "",
    "cpu-clock",
    "page-faults",
    "task-clock",
    "context-switches",
    "cpu-migrations",
    "minor-faults",
    "major-faults",
    "alignment-faults",
    "emulation-faults",
    "cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branches",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend",
    "stalled-cycles-backend",
    "ref-cycles",
    "dummy",
};

std::string name_of_event(Message base) {
  const uint64_t counter = base.integer(timebase::kCounter);
  std::string_view name = counter < std::size(kPerfCounters) ? kPerfCounters[counter] : "";
  if (name.empty()) name = base.text(timebase::kName);
  if (name.empty()) name = base.message(timebase::kTracepoint).text(tracepoint::kName);
  if (!name.empty() || !base.find(timebase::kRawEvent)) return std::string(name);
  const Message raw = base.message(timebase::kRawEvent);
  const std::string unit(raw.text(raw_event::kUnitName));
  return fmt::format("{}/config={:#x}/",
                     unit.empty() ? std::to_string(raw.integer(raw_event::kType)) : unit,
                     raw.integer(raw_event::kConfig));
}

// As perf spells them: `:u` counts only in user space.
std::string modifiers_of(Message base) {
  constexpr std::string_view kLetters = "ukh";  // by their numbers, from 1
  std::string letters;
  for (const uint64_t modifier : base.integers(timebase::kModifier)) {
    if (modifier - 1 < kLetters.size()) letters += kLetters[modifier - 1];
  }
  return letters.empty() ? "" : ":" + letters;
}

Timebase read_timebase(Message message) {
  const std::string event = name_of_event(message);

  // For any other event, the kernel keeps up a frequency by changing the period.
  const uint64_t frequency = message.integer(timebase::kFrequency);
  const bool is_clock = event == "cpu-clock" || event == "task-clock";
  return {event + modifiers_of(message), is_clock && frequency != 0
                                             ? 1'000'000'000 / frequency
                                             : message.integer(timebase::kPeriod)};
}

}  // namespace

void Sequence::read_defaults(Message message) {
  const Message of_events = message.message(packet_defaults::kTrackEvent);
  defaults = {.clock = message.integer(packet_defaults::kClockId),
              .track = of_events.integer(track_event::kTrack),
              .extra_tracks = of_events.integers(track_event::kExtraTrack),
              .extra_real_tracks = of_events.integers(track_event::kExtraRealTrack)};
  if (const auto base =
          message.message(packet_defaults::kPerfSample).find(perf_defaults::kTimebase)) {
    defaults.timebase = read_timebase(Message(*base));
  }
}

void Sequence::read_interned(Message data) {
  for (const Field& entry : data) {
    interned_.try_emplace({entry.number, Message(entry).integer(interned_entry::kId)}, entry.bytes);
  }
}

void Sequence::read_thread(Message descriptor) {
  thread = {descriptor.signed_integer(thread_descriptor::kPid),
            descriptor.signed_integer(thread_descriptor::kTid)};
  monotonic_time_ =
      from_microseconds(descriptor.signed_integer(thread_descriptor::kReferenceMicroseconds));
}

Message Sequence::message(uint32_t table, uint64_t id) const {
  const auto found = interned_.find(std::tuple(table, id));
  if (found != interned_.end()) return Message(found->second);
  if (id != 0) diagnostics_->report(kUndefinedId);
  return {};
}

std::string_view Sequence::text(uint32_t table, uint64_t id) const {
  return message(table, id).text(interned_entry::kText);
}

}  // namespace flamekit::perfetto
