#include "formats/traces/perfetto/sequence.h"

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

Timebase read_timebase(Message message) {
  const uint64_t counter = message.integer(timebase::kCounter);
  std::string_view event = counter < std::size(kPerfCounters) ? kPerfCounters[counter] : "";
  if (event.empty()) event = message.text(timebase::kName);
  if (event.empty()) event = message.message(timebase::kTracepoint).text(tracepoint::kName);

  // For any other event, the kernel keeps up a frequency by changing the period.
  const uint64_t frequency = message.integer(timebase::kFrequency);
  const bool is_clock = event == "cpu-clock" || event == "task-clock";
  return {std::string(event), is_clock && frequency != 0 ? 1'000'000'000 / frequency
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
