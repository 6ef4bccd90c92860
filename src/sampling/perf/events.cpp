#include "sampling/perf/events.h"

#include <fmt/format.h>

#include "sampling/perf/event_names.h"

namespace flamekit::sampling {
namespace {

// A hybrid CPU has an event once for each kind of core, and those are meant to be one metric.
uint64_t kind_of_core(const Event& event) {
  const bool is_generic = event.type == kHardwareType || event.type == kCacheType;
  return is_generic ? event.config >> 32 : 0;
}

}  // namespace

Event Event::parse(std::string_view attributes, std::endian order) {
  constexpr size_t kKnownBytes = 112;
  constexpr uint16_t kDefaultChainFrames = 127;
  std::string padded(attributes.substr(0, kKnownBytes));
  padded.resize(kKnownBytes);
  const auto at = [&](size_t offset) {
    return ByteReader(std::string_view(padded).substr(offset), 0, order);
  };
  // Big-endian compilers fill bit fields from the top.
  const auto flag = [flags = at(40).read<uint64_t>(), order](unsigned bit) {
    return (flags >> (order == std::endian::big ? 63 - bit : bit) & 1) != 0;
  };
  const auto chain_frames = at(108).read<uint16_t>();
  Event event{.type = at(0).read<uint32_t>(),
              .config = at(8).read<uint64_t>(),
              .fixed_period = flag(10) ? 0 : at(16).read<uint64_t>(),
              .sample_type = at(24).read<uint64_t>(),
              .read_format = at(32).read<uint64_t>(),
              .branch_type = at(72).read<uint64_t>(),
              .register_mask = at(80).read<uint64_t>(),
              .most_chain_frames = chain_frames != 0 ? chain_frames : kDefaultChainFrames,
              .is_inherited = flag(1),
              .has_trailers = flag(18),
              .has_own_clock = flag(25),
              .reports_switches = flag(26)};
  event.name = name_of_event({event.type, event.config});
  const bool excludes_user = flag(4);
  const bool excludes_kernel = flag(5);
  if (excludes_user != excludes_kernel) event.modifier = excludes_user ? ":k" : ":u";
  return event;
}

uint64_t Event::size_of(std::initializer_list<Field> fields) const {
  uint64_t size = 0;
  for (const Field field : fields) size += has(field) ? 8U : 0U;
  return size;
}

bool Event::samples_switches() const {
  return name.starts_with("sched:sched_switch") ||
         (EventCode{type, config} == kContextSwitches && fixed_period == 1);
}

IdVector<EventId, std::string> EventTable::distinct_names() const {
  HashMap<std::string, std::string_view> first_modifiers;
  HashMap<std::tuple<std::string, uint64_t>, size_t> uses;
  IdVector<EventId, std::string> names;
  for (const Event& event : events_) {
    std::string name = event.name;
    if (first_modifiers.try_emplace(name, event.modifier).first->second != event.modifier) {
      name += event.modifier;
    }
    const size_t number = ++uses[{name, kind_of_core(event)}];
    names.add(number == 1 ? name : fmt::format("{}#{}", name, number));
  }
  return names;
}

EventId EventTable::find_kernel_id(uint64_t id) const {
  const auto found = by_kernel_id_.find(id);
  return found != by_kernel_id_.end() ? found->second : kNo<EventId>;
}

// perf sees to it that the id is in the same place for all events.
EventId EventTable::event_of_sample(ByteReader body) const {
  if (events_.empty()) body.fail("a sample comes before any event");
  const Event& first = events_[EventId{}];
  if (events_.size() == 1 || first.size_of({Field::id, Field::identifier}) == 0) return EventId{};
  if (!first.has(Field::identifier)) {
    body.bytes(first.size_of({Field::ip, Field::tid, Field::time, Field::address}));
  }
  const auto id = body.read<uint64_t>();
  const EventId event = id == 0 ? EventId{} : find_kernel_id(id);
  if (event == kNo<EventId>) body.fail("a sample is of no known event");
  return event;
}

EventId EventTable::event_of_trailer(ByteReader body) const {
  if (events_.empty() || !events_[EventId{}].has_trailers) return kNo<EventId>;
  const Event& first = events_[EventId{}];
  if (events_.size() == 1 || first.size_of({Field::id, Field::identifier}) == 0) return EventId{};
  const uint64_t from_end =
      first.has(Field::identifier) ? 8 : first.size_of({Field::id, Field::stream_id, Field::cpu});
  body.bytes(body.size() - from_end);
  const EventId event = find_kernel_id(body.read<uint64_t>());
  return event != kNo<EventId> ? event : EventId{};  // perf's own records have no id
}

}  // namespace flamekit::sampling
