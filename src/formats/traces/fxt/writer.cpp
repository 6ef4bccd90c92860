#include "formats/traces/fxt/writer.h"

#include <fmt/format.h>

#include <cstdlib>

#include "analysis/lane_flows.h"
#include "base/text.h"
#include "formats/traces/fxt/record_writer.h"

namespace flamekit::fxt {
namespace {

constexpr Reason kShiftedTimes{Severity::note, "shifted-times",
                               "the format has no negative times, so all were moved later", ""};

constexpr uint32_t kMostLevelsInPerfetto = 255;
constexpr Reason kDeepSpans{Severity::note, "deep-spans",
                            "some spans lie over 255 deep, which Perfetto v47 misreads",
                            "the file is whole; speedscope's format shows any depth"};

Argument text_argument(std::string_view name, std::string_view text) {
  return {ArgumentType::string, name, text};
}

Argument real_argument(std::string_view name, double value) {
  return {ArgumentType::real, name, {}, std::bit_cast<uint64_t>(value)};
}

// Empty unless `digits` are a number that fits.
std::optional<Argument> integer_argument(std::string_view name, std::string_view digits) {
  if (const auto value = parse_integer<int64_t>(digits)) {
    return Argument{ArgumentType::int64, name, {}, static_cast<uint64_t>(*value)};
  }
  const auto value = parse_integer<uint64_t>(digits);
  return value ? std::optional(Argument{ArgumentType::uint64, name, {}, *value}) : std::nullopt;
}

// What has no type of its own, such as an array, becomes a string.
Argument argument_of(const TagInfo& tag) {
  const std::string_view value = tag.value;
  if (tag.kind == TagKind::boolean) {
    return {ArgumentType::boolean, tag.name, {}, value == "true" ? 1U : 0U};
  }
  if (tag.kind == TagKind::json && value == "null") return {ArgumentType::null, tag.name};
  if (tag.kind == TagKind::integer) {
    if (const auto integer = integer_argument(tag.name, value)) return *integer;
  }
  if (tag.kind == TagKind::real) {
    if (const auto real = parse_real(value)) return real_argument(tag.name, *real);
  }
  return text_argument(tag.name, value);
}

Nanoseconds earliest_time(const Profile& profile, const Timeline& timeline) {
  const bool is_recorded = timeline.source != Timeline::Source::synthetic && profile.time_range;
  return is_recorded ? profile.time_range->first : 0;
}

class TraceWriter {
 public:
  explicit TraceWriter(WriteContext& context)
      : context_(context),
        profile_(context.profile),
        timeline_(context.timeline()),
        origin_(std::min<Nanoseconds>(0, earliest_time(profile_, timeline_))),
        records_(context.output, context.diagnostics),
        flows_(
            profile_, timeline_, [](const Lane&) { return true; },
            [this](const Lane&, const LaneFlows::End& end) { write_flow_end(end); }) {}

  void write() {
    if (origin_ < 0) context_.diagnostics.report(kShiftedTimes);
    if (has_deep_spans()) context_.diagnostics.report(kDeepSpans);
    name_processes();
    for (const Lane& lane : timeline_.lanes) write_lane(lane);
    if (is_synthetic()) return;
    for (const CounterReading& reading : profile_.readings) write_reading(reading);
  }

 private:
  bool is_synthetic() const { return timeline_.source == Timeline::Source::synthetic; }

  bool has_deep_spans() const {
    const auto is_deep = [](const TimelineSpan& span) {
      return span.depth >= kMostLevelsInPerfetto;
    };
    return std::ranges::any_of(timeline_.lanes, [&](const Lane& lane) {
      return std::ranges::any_of(lane.spans, is_deep);
    });
  }

  uint64_t ticks(Nanoseconds time) const {
    if (__builtin_sub_overflow(time, origin_, &time)) {
      throw Error("the times span more than this format's 2^63 ns; write .flame instead");
    }
    return static_cast<uint64_t>(time);
  }

  void name_processes() {
    std::map<int64_t, std::string_view> names;
    for (const Lane& lane : timeline_.lanes) {
      std::string_view& name = names[lane.pid];
      if (name.empty()) name = describe(profile_, lane.track).process_name;
    }
    for (const auto& [pid, name] : names) {
      if (is_synthetic()) {
        name_synthetic_process(pid, name);
      } else if (!name.empty()) {
        records_.write_object(ObjectType::process, pid, name, {});
      }
    }
  }

  void name_synthetic_process(int64_t pid, std::string_view plain) {
    const Metric& metric = profile_.metrics[context_.metric];
    const Argument arguments[] = {text_argument(kPlainNameArgument, plain),
                                  text_argument(kMetricArgument, metric.name),
                                  text_argument(kUnitArgument, metric.unit)};
    const std::string shown =
        plain.empty() ? std::string(kSyntheticName) : fmt::format("{} ({})", plain, kSyntheticName);
    records_.write_object(ObjectType::process, pid, shown, arguments);
  }

  // Begins and ends, unlike complete events, keep the nesting of spans that share their times.
  void write_lane(const Lane& lane) {
    const ThreadInfo thread = describe(profile_, lane.track);
    const bool is_async = thread.kind == TrackKind::async;
    if (!is_async && !thread.name.empty()) {
      const Argument process{
          ArgumentType::object_id, kProcessArgument, {}, static_cast<uint64_t>(lane.pid)};
      records_.write_object(ObjectType::thread, lane.tid, thread.name, {&process, 1});
    }
    records_.set_thread(lane.pid, lane.tid);
    async_id_ = is_async ? std::optional(static_cast<uint64_t>(lane.tid)) : std::nullopt;

    // A span's arguments that do not fit in its begin go in its end.
    lane.for_each_edge(
        [&](const TimelineSpan& span) {
          flows_.before_begin(lane, span);
          write_event(is_async ? EventType::async_begin : EventType::begin, span.start, span.frame,
                      arguments_of(span.tags, 0, 2));
        },
        [&](const TimelineSpan& span) {
          flows_.before_end(lane, span);
          write_event(is_async ? EventType::async_end : EventType::end, span.end, span.frame,
                      arguments_of(span.tags, 1, 2));
        });
    flows_.after_spans(lane);
    for (const TimelineInstant& instant : lane.instants) {
      write_event(is_async ? EventType::async_instant : EventType::instant, instant.time,
                  instant.frame, arguments_of(instant.tags, 0, 1));
      flows_.after_instant(lane, instant);
    }
  }

  void write_flow_end(const LaneFlows::End& end) {
    records_.write({.type = end.is_source ? EventType::flow_begin : EventType::flow_end,
                    .time = ticks(end.time),
                    .name = end.name,
                    .id = end.id});
  }

  // The share of `tags` that falls to one of several records.
  std::vector<Argument> arguments_of(TagSetId tags, size_t record, size_t records) {
    const std::vector<TagInfo> all = describe(profile_, tags);
    if (all.size() > records * kMostArguments) context_.lost.add(Detail::tags);
    std::vector<Argument> arguments;
    const size_t end = std::min(all.size(), (record + 1) * kMostArguments);
    for (size_t i = record * kMostArguments; i < end; ++i) arguments.push_back(argument_of(all[i]));
    return arguments;
  }

  void write_event(EventType type, Nanoseconds time, FrameId frame,
                   std::span<const Argument> arguments) {
    records_.write({type, ticks(time), profile_.module_of(frame), profile_.name_of(frame),
                    arguments, async_id_});
  }

  // A counter belongs to its process, so its id has to tell the threads apart.
  void write_reading(const CounterReading& reading) {
    const CounterInfo counter = describe(profile_, reading.counter);
    const Lane& lane = timeline_.lanes[timeline_.first_lane[counter.track]];
    const Argument value = integer_argument(counter.series, reading.value.to_string())
                               .value_or(real_argument(counter.series, reading.value.to_double()));
    records_.set_thread(lane.pid, lane.tid);
    records_.write({.type = EventType::counter,
                    .time = ticks(reading.time),
                    .name = counter.name,
                    .arguments = {&value, 1},
                    .id = static_cast<uint64_t>(lane.tid)});
  }

  WriteContext& context_;
  const Profile& profile_;
  const Timeline timeline_;
  const Nanoseconds origin_;  // what becomes tick 0
  RecordWriter records_;
  LaneFlows flows_;
  std::optional<uint64_t> async_id_;  // of the lane that is being written
};

}  // namespace

const Writer kWriter{.carries = {Detail::times, Detail::threads, Detail::tags, Detail::counters,
                                 Detail::modules, Detail::flows},
                     .carries_spans = true,
                     .write = [](WriteContext& context) { TraceWriter(context).write(); }};

}  // namespace flamekit::fxt
