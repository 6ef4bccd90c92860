#include "formats/traces/perfetto/track_events.h"

#include <algorithm>
#include <cmath>

#include "formats/shared/spans/legacy_flows.h"
#include "formats/shared/spans/summaries.h"
#include "formats/traces/perfetto/annotations.h"
#include "formats/traces/perfetto/fields.h"

namespace flamekit::perfetto {
namespace {

enum class EventType : uint64_t { unspecified, begin, end, instant, counter };

std::optional<Weight> finite_weight(double value) {
  return std::isfinite(value) ? std::optional(Weight::from_double(value)) : std::nullopt;
}

// They may be packed or not.
void append_fixed_ids(const Field& field, std::vector<uint64_t>& ids) {
  if (!field.has_bytes()) return ids.push_back(field.value);
  for (ByteReader packed(field.bytes); !packed.empty();) ids.push_back(packed.read<uint64_t>());
}

}  // namespace

void TrackEvents::Fields::clear() {
  type = 0;
  name = {};
  legacy = {};
  value.reset();
  category.clear();
  arguments.clear();
  flows.clear();
  terminated_flows.clear();
  extra_tracks.clear();
  extra_values.clear();
  extra_real_tracks.clear();
  extra_real_values.clear();
}

void TrackEvents::read(Message message, std::optional<Nanoseconds> time, Sequence& sequence) {
  event_.clear();
  event_.time = time;
  event_.track = sequence.defaults.track;
  for (const Field& field : message) read_field(field, sequence);
  if (!event_.time) throw Damage(0, "an event has no time");
  if (event_.name.empty()) {
    event_.name = sequence.text(interned::kEventName, event_.legacy.integer(legacy_event::kNameId));
  }
  add_extra_readings(sequence);
  const auto phase = static_cast<char>(event_.legacy.integer(legacy_event::kPhase));
  phase == 0 ? add_by_type(sequence) : add_by_phase(phase, sequence);
}

void TrackEvents::read_field(const Field& field, Sequence& sequence) {
  using namespace track_event;
  switch (field.number) {
    case kType: event_.type = field.value; break;
    case kTrack: event_.track = field.value; break;
    case kName: event_.name = field.bytes; break;
    case kNameId: event_.name = sequence.text(interned::kEventName, field.value); break;
    case kCategory: add_category(field.bytes); break;
    case kCategoryId:
      ids_.clear();
      field.append_integers(ids_);
      for (const uint64_t id : ids_) add_category(sequence.text(interned::kCategory, id));
      break;
    case kLegacy: event_.legacy = Message(field); break;
    case kCounterValue: event_.value = Weight(field.signed_value()); break;
    case kRealCounterValue: event_.value = finite_weight(field.real()); break;
    case kExtraTrack: field.append_integers(event_.extra_tracks); break;
    case kExtraValue: field.append_integers(event_.extra_values); break;
    case kExtraRealTrack: field.append_integers(event_.extra_real_tracks); break;
    case kExtraRealValue: field.append_reals(event_.extra_real_values); break;
    case kMicroseconds:
      event_.time = clocks_.from_monotonic(from_microseconds(field.signed_value()));
      break;
    case kDeltaMicroseconds:
      event_.time = clocks_.from_monotonic(sequence.advance_by_microseconds(field.signed_value()));
      break;
    case kOldFlow: field.append_integers(event_.flows); break;
    case kOldFlowEnd: field.append_integers(event_.terminated_flows); break;
    case kFlow: append_fixed_ids(field, event_.flows); break;
    case kFlowEnd: append_fixed_ids(field, event_.terminated_flows); break;
    case kCallstack:
    case kCallstackId: unread_.add("callstacks of track events"); break;
    default:
      if (is_argument(field)) {
        event_.arguments.push_back(field);
      } else if (field.has_bytes() && profile_.needs().tags) {
        unread_.add("typed arguments");
      }
  }
}

void TrackEvents::add_category(std::string_view category) {
  event_.category.append(event_.category.empty() ? "" : ",").append(category);
}

void TrackEvents::add_reading(TrackUuid track, std::optional<Weight> value, Sequence& sequence) {
  if (!value) return unread_.add("counter values that are not numbers");
  tracks_.add_reading(track, *event_.time, *value, sequence);
}

void TrackEvents::add_extra_readings(Sequence& sequence) {
  const auto add_all = [&](const auto& own, const auto& defaults, const auto& values, auto weigh) {
    const std::vector<TrackUuid>& tracks = own.empty() ? defaults : own;
    for (size_t i = 0; i < values.size(); ++i) {
      if (i >= tracks.size()) return unread_.add("counter values without a track");
      add_reading(tracks[i], weigh(values[i]), sequence);
    }
  };
  add_all(event_.extra_tracks, sequence.defaults.extra_tracks, event_.extra_values,
          [](uint64_t value) { return Weight(static_cast<int64_t>(value)); });
  add_all(event_.extra_real_tracks, sequence.defaults.extra_real_tracks, event_.extra_real_values,
          finite_weight);
}

FrameId TrackEvents::frame(const Sequence& sequence) {
  const auto has_argument = [&](std::string_view name) {
    return std::ranges::any_of(event_.arguments, [&](const Field& argument) {
      return argument.number == track_event::kAnnotation &&
             read_annotation(Message(argument), sequence).name == name;
    });
  };
  return needs_summary_category(event_.name, event_.category, has_argument)
             ? tracks_.events().summary_frame(event_.name, event_.category)
             : tracks_.events().frame(event_.name, event_.category);
}

Event TrackEvents::make(Event::Kind kind, const Sequence& sequence) {
  Event event{.kind = kind, .time = *event_.time, .flow_point = add_own_flows()};
  if (kind != Event::Kind::end) event.frame = frame(sequence);
  if (kind == Event::Kind::complete) {
    const int64_t duration = event_.legacy.signed_integer(legacy_event::kDurationMicroseconds);
    constexpr int64_t kUnfinished = -1;  // as in Chrome's JSON
    event.end = duration == kUnfinished ? SpanEvent::kNever
                                        : add_times(event.time, from_microseconds(duration));
  }
  if (!event_.arguments.empty()) profile_.note({Detail::tags});
  if (!profile_.needs().tags) return event;
  for (const Field& argument : event_.arguments) {
    event.tags = add_argument(tags_, event.tags, argument, sequence);
  }
  return event;
}

void TrackEvents::add_by_type(Sequence& sequence) {
  const auto add = [&](Event::Kind kind) { add_on_own_track(make(kind, sequence), sequence); };
  switch (static_cast<EventType>(event_.type)) {
    case EventType::begin: return add(Event::Kind::begin);
    case EventType::end: return add(Event::Kind::end);
    case EventType::instant: return add(Event::Kind::instant);
    case EventType::counter: return add_reading(event_.track, event_.value, sequence);
    default: return unread_.add("events of other types");
  }
}

void TrackEvents::add_by_phase(char phase, const Sequence& sequence) {
  const auto add = [&](Event::Kind kind) { add_on_own_track(make(kind, sequence), sequence); };
  switch (phase) {
    case 'B': return add(Event::Kind::begin);
    case 'E': return add(Event::Kind::end);
    case 'X': return add(Event::Kind::complete);
    case 'I':
    case 'i':
    case 'R':
    case 'n':
    case 'T':
    case 'p': return add(Event::Kind::instant);
    case 'b':
    case 'e':
    case 'S':
    case 'F': return add_async(phase, sequence);
    case 'C': return add_legacy_readings(sequence);
    case 'M': return name_task(sequence);
    case 's':
    case 't':
    case 'f': return add_flow_event(phase, sequence);
    default: return unread_.add("events of other types");
  }
}

Task TrackEvents::task(const Sequence& sequence) const {
  Task task = event_.track == kNoTrack ? sequence.thread : tracks_.task_of(event_.track);
  // An event may speak for another process, or for another of its threads.
  if (const auto pid = event_.legacy.find(legacy_event::kPid)) task = {pid->signed_value()};
  if (const auto tid = event_.legacy.find(legacy_event::kTid)) {
    task.tid = tid->signed_value() < 0 ? kUnknownTaskId : tid->signed_value();
  }
  return task;
}

void TrackEvents::add_on_own_track(const Event& event, const Sequence& sequence) {
  const bool names_task = event_.legacy.find(legacy_event::kPid).has_value() ||
                          event_.legacy.find(legacy_event::kTid).has_value();
  if (!names_task && (event_.track != kNoTrack || sequence.thread.tid == kUnknownTaskId)) {
    return tracks_.add(event_.track, event);
  }
  const Task owner = task(sequence);
  tracks_.add(tracks_.threads().thread(owner.pid, owner.tid), event);
}

AsyncEvent TrackEvents::as_async(char phase, const Sequence& sequence) {
  using namespace legacy_event;
  const Message legacy = event_.legacy;
  async_id_ = std::to_string(legacy.integer(kUnscopedId) | legacy.integer(kLocalId) |
                             legacy.integer(kGlobalId));
  return {.phase = phase,
          .is_id_local = legacy.find(kLocalId).has_value(),
          .time = *event_.time,
          .pid = task(sequence).pid,
          .name = event_.name,
          .category = event_.category,
          .id = async_id_,
          .id_scope = legacy.text(kIdScope)};
}

void TrackEvents::add_async(char phase, const Sequence& sequence) {
  const Event parts = make(Event::Kind::begin, sequence);
  AsyncEvent edge = as_async(phase, sequence);
  edge.flow_point = parts.flow_point;
  tracks_.async_spans().add(edge, parts.frame, parts.tags);
}

void TrackEvents::add_flow_event(char phase, const Sequence& sequence) {
  FlowEvents& flows = tracks_.events().flows();
  if (!flows.wants_event_at(*event_.time)) return;
  const bool binds_to_enclosing = event_.legacy.integer(legacy_event::kBindsToEnclosing) != 0;
  const FlowPointId point =
      add_legacy_flow_event(flows, as_async(phase, sequence), binds_to_enclosing);
  add_on_own_track({.kind = Event::Kind::flow, .time = *event_.time, .flow_point = point},
                   sequence);
}

// The flows that a span or an instant lists. Returns their point, or `kNo`.
FlowPointId TrackEvents::add_own_flows() {
  constexpr uint64_t kIn = 1;
  constexpr uint64_t kOut = 2;
  const uint64_t direction = event_.legacy.integer(legacy_event::kFlowDirection);
  if (direction == 0 && event_.flows.empty() && event_.terminated_flows.empty()) {
    return kNo<FlowPointId>;
  }
  FlowEvents& flows = tracks_.events().flows();
  if (!flows.wants_event_at(*event_.time)) return kNo<FlowPointId>;

  const FlowPointId point = flows.add_point(*event_.time);
  const auto bind_id = event_.legacy.find(legacy_event::kBindId);
  const auto role = role_of_bound_event((direction & kIn) != 0, (direction & kOut) != 0);
  if (bind_id && role) flows.link(point, {.id = bind_id->value}, *role);
  for (const uint64_t id : event_.flows) flows.link(point, {.id = id}, FlowRole::step);
  for (const uint64_t id : event_.terminated_flows)
    flows.link(point, {.id = id}, FlowRole::terminate);
  return point;
}

void TrackEvents::add_legacy_readings(const Sequence& sequence) {
  const TrackId process = tracks_.threads().process(task(sequence).pid);
  for (const Field& argument : event_.arguments) {
    if (argument.number != track_event::kAnnotation) continue;
    const Annotation series = read_annotation(Message(argument), sequence);
    if (const std::optional<Weight> value = Weight::parse(series.value)) {
      profile_.add({profile_.counter({process, event_.name, series.name}), *event_.time, *value});
    } else {
      unread_.add("counter values that are not numbers");
    }
  }
}

// Other metadata, such as the order in which to show threads, is no part of a profile.
void TrackEvents::name_task(const Sequence& sequence) {
  if (event_.arguments.empty()) return;
  const std::string name = read_annotation(Message(event_.arguments.front()), sequence).value;
  const Task named = task(sequence);
  if (event_.name == "thread_name") tracks_.threads().name_thread(named.pid, named.tid, name);
  if (event_.name == "process_name") tracks_.threads().name_process(named.pid, name);
}

}  // namespace flamekit::perfetto
