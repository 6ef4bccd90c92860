#include "formats/traces/chrome_trace/trace.h"

#include <algorithm>

#include "formats/shared/json/json_repair.h"
#include "formats/shared/json/json_tags.h"
#include "formats/shared/spans/legacy_flows.h"
#include "formats/shared/spans/recording_losses.h"
#include "formats/shared/spans/summaries.h"
#include "formats/traces/chrome_trace/other_data.h"

namespace flamekit::chrome_trace {
namespace {

constexpr Reason kNoWeight{Severity::note, "unweighed-events",
                           "passed over snapshots and other events that take no time", ""};
constexpr Reason kUnknownPhase{Severity::skipped, "unknown-phase",
                               "skipped an event of no known phase",
                               "its \"ph\" has to be one of the Trace Event Format's"};
constexpr Reason kNoTimestamp{Severity::skipped, "no-timestamp",
                              "skipped an event without a usable time",
                              "its \"ts\" has to be in microseconds"};
constexpr Reason kNoStackFrame{Severity::note, "sample-without-frame",
                               "passed over samples that point to no stack frame", ""};
constexpr Reason kNoFlowId{Severity::note, "flow-without-id",
                           "passed over a flow event without an id", ""};
constexpr Reason kNotComplete{Severity::note, "not-a-complete-event",
                              "passed over events other than X events with a duration",
                              "flamekit itself reads those too"};
constexpr Reason kBadCounter{Severity::skipped, "bad-counter",
                             "skipped a counter's value that is no number", ""};

bool takes_no_time(char phase) {
  switch (phase) {
    case 'N':  // objects
    case 'O':
    case 'D':
    case 'V':  // memory dumps
    case 'v':
    case '(':  // contexts
    case ')':
    case '=':  // linked ids
    case 'c':  // clock sync
      return true;
    default: return false;
  }
}

// Chrome leaves the duration out, or writes -1, if the recording stopped before the span did.
Nanoseconds end_of(const Event& event) {
  constexpr Nanoseconds kMinusOneMicrosecond = -1000;
  Nanoseconds end = 0;
  const bool is_unfinished = event.duration == kNoTime || event.duration == kMinusOneMicrosecond ||
                             __builtin_add_overflow(event.time, event.duration, &end);
  return is_unfinished ? SpanEvent::kNever : end;
}

AsyncEvent as_async(const Event& event) {
  return {.phase = event.phase,
          .is_id_local = event.is_id_local,
          .time = event.time,
          .pid = event.pid.number,
          .name = event.name,
          .category = event.category,
          .id = event.rare->id,
          .id_scope = event.rare->id_scope};
}

}  // namespace

void Trace::report(const Reason& reason, const Event& event) {
  // Only the first report's detail is shown, and there may be millions more.
  const bool is_first = std::ranges::find(reported_, &reason) == reported_.end();
  if (is_first) reported_.push_back(&reason);
  context_.diagnostics.report(reason, Place::byte(event.offset),
                              is_first && !event.name.empty() ? excerpt(event.name) : "");
}

TrackId Trace::track_of(const TaskId& pid, const TaskId& tid) {
  if (pid.name.empty() && tid.name.empty()) return tracks_.thread(pid.number, tid.number);
  return context_.profile.thread({tid.name, pid.name, pid.number, tid.number});
}

FrameId Trace::frame_of(const Event& event) {
  const auto has_argument = [&](std::string_view name) {
    return has_top_level_key(event.args, name);
  };
  return needs_summary_category(event.name, event.category, has_argument)
             ? events_.summary_frame(event.name, event.category)
             : events_.frame(event.name, event.category);
}

// Arguments are checked in full only when they are read, so `read` may have to start over.
template <class Read>
void Trace::read_args(const Event& event, Read read) {
  context_.salvage([&] {
    try {
      read(event.read_args());
    } catch (const Damage&) {
      const RepairedJson args = repair_json(event.args, JsonItem::element, /*is_all=*/true);
      if (args.outcome != RepairedJson::Outcome::whole) throw;
      read(JsonReader(args.text, event.offset + event.args_position));
      context_.diagnostics.report(kRepaired, Place::byte(event.offset));
    }
  });
}

TagSetId Trace::tags_of(const Event& event) {
  TagSetId tags = kNoTags;
  if (event.args.empty()) return tags;
  context_.profile.note({Detail::tags});
  if (!context_.profile.needs().tags) return tags;
  read_args(event, [&](JsonReader json) { tags = read_json_tags(json, context_.tags); });
  return tags;
}

void Trace::add_event(const Event& event) {
  if (event.is_empty) return;  // a common way to end the array after a comma
  if (event.has_last_comma) context_.diagnostics.report(kRepaired, Place::byte(event.offset));
  if (event.phase == 'M') return add_metadata(event);
  if (keeps_only_complete_events_ && (event.phase != 'X' || event.duration == kNoTime)) {
    return report(kNotComplete, event);
  }
  if (takes_no_time(event.phase)) return report(kNoWeight, event);
  if (event.phase == 0) return report(kUnknownPhase, event);
  if (event.time == kNoTime) return report(kNoTimestamp, event);
  if (!convert_time_) return add_timed_event(event);
  Event converted = event;
  converted.time = convert_time_(event.time);
  add_timed_event(converted);
}

void Trace::add_timed_event(const Event& event) {
  if (CpuSamples::holds_v8_profile(event)) {
    return cpu_samples_.add_v8_profile(event, thread_of(event));
  }
  switch (event.phase) {
    case 'X':
    case 'B':
    case 'E':
    case 'i':
    case 'I':
    case 'R':  // a mark
    case 'n':  // moments in asynchronous work
    case 'T':
    case 'p': return add_on_thread(event);
    case 'b':
    case 'e':
    case 'S':
    case 'F': return add_async(event);
    case 's':
    case 't':
    case 'f': return add_flow_event(event);
    case 'C': return add_counters(event);
    case 'P':
      if (event.rare->stack_frame.empty() && event.rare->stack.empty())
        return report(kNoStackFrame, event);
      return add_sample(event);
    default: return report(kUnknownPhase, event);
  }
}

void Trace::add_on_thread(const Event& event) {
  const TrackId track = thread_of(event);
  const FrameId frame = event.phase == 'E' ? kNo<FrameId> : frame_of(event);
  const TagSetId tags = tags_of(event);
  switch (event.phase) {
    case 'X': events_.complete(track, event.time, end_of(event), frame, tags); break;
    case 'B': events_.begin(track, event.time, frame, tags); break;
    case 'E': events_.end(track, event.time, tags); break;
    default: events_.instant(track, event.time, frame, tags);
  }
  if (!event.rare->bind_id.empty()) events_.place_at_last_event(add_own_flow(event), track);
}

void Trace::add_async(const Event& event) {
  AsyncEvent edge = as_async(event);
  if (!event.rare->bind_id.empty()) edge.flow_point = add_own_flow(event);
  const FrameId frame = frame_of(event);
  async_spans_.add(edge, frame, tags_of(event));
}

void Trace::add_flow_event(const Event& event) {
  if (event.rare->id.empty()) return report(kNoFlowId, event);
  if (!events_.flows().wants_event_at(event.time)) return;
  const FlowPointId point =
      add_legacy_flow_event(events_.flows(), as_async(event), event.binds_to_enclosing);
  events_.place_in_open_span(point, thread_of(event));
}

// The flow that a span or an instant names by its `bind_id`. Returns its point, or `kNo`.
FlowPointId Trace::add_own_flow(const Event& event) {
  FlowEvents& flows = events_.flows();
  const std::optional<FlowRole> role = role_of_bound_event(event.flows_in, event.flows_out);
  if (!role || !flows.wants_event_at(event.time)) return kNo<FlowPointId>;
  const FlowPointId point = flows.add_point(event.time);
  flows.link(point, {flows.scope({event.rare->bind_id})}, *role);
  return point;
}

void Trace::add_sample(const Event& event) {
  if (keeps_only_complete_events_) return report(kNotComplete, event);
  if (event.time == kNoTime) return report(kNoTimestamp, event);
  context_.salvage([&] { cpu_samples_.add_sample(event, thread_of(event)); });
}

// Counters belong to their process, where an id tells apart those of one name.
void Trace::add_counters(const Event& event) {
  std::string name(event.name);
  if (!event.rare->id.empty()) name.append("[").append(event.rare->id).append("]");
  const TrackId track = track_of(event.pid, {});
  std::vector<std::pair<std::string, std::optional<Weight>>> values;
  read_args(event, [&](JsonReader json) {
    values.clear();
    json.object([&](std::string_view key) {
      std::string series(key);
      values.emplace_back(std::move(series), Weight::parse(read_scalar(json)));
    });
  });
  ProfileBuilder& profile = context_.profile;
  for (const auto& [series, value] : values) {
    value ? profile.add({profile.counter({track, name, series}), event.time, *value})
          : report(kBadCounter, event);
  }
}

void Trace::add_metadata(const Event& event) {
  if (event.name == "trace_buffer_overflowed") {
    return context_.diagnostics.report(kFullBuffer, Place::byte(event.offset));
  }
  // A task that has a name for an id keeps it.
  const bool names_process = event.name == "process_name" && event.pid.name.empty();
  const bool names_thread = event.name == "thread_name" && event.tid.name.empty();
  if (!names_process && !names_thread) return;
  read_args(event, [&](JsonReader json) {
    json.object([&](std::string_view key) {
      if (key != "name") return;
      const std::string_view name = read_scalar(json);
      names_process ? tracks_.name_process(event.pid.number, name)
                    : tracks_.name_thread(event.pid.number, event.tid.number, name);
    });
  });
}

void Trace::read_other_data(JsonReader& json) {
  std::string metric;
  std::string unit;
  json.object([&](std::string_view key) {
    if (key == kMetricKey) {
      metric = read_scalar(json);
    } else if (key == kUnitKey) {
      unit = read_scalar(json);
    } else {
      json.skip_warily();
    }
  });
  if (!metric.empty() && !unit.empty()) events_.weigh_as(metric, unit);
}

}  // namespace flamekit::chrome_trace
