#include "formats/traces/chrome_trace/writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "analysis/lane_flows.h"
#include "formats/shared/json/json_tags.h"
#include "formats/shared/json/microseconds.h"
#include "formats/traces/chrome_trace/other_data.h"
#include "formats/traces/chrome_trace/sample_writer.h"

namespace flamekit::chrome_trace {
namespace {

constexpr Reason kAsyncFlows{
    Severity::note, "async-flows",
    "left out a flow of an asynchronous span, to which the format binds none",
    ".fxt and .flame files keep it"};

constexpr Reason kStayedSamples{
    Severity::note, "samples-as-samples",
    "the samples are written as a CPU profile, since they would make too many spans",
    "for spans, pick a part with --time or --thread, or write .fxt"};

// Every viewer draws spans, and not all draw samples. But each span takes about 200 bytes.
constexpr size_t kMostSpansOfSamples = 250'000;

// One event a line, which suits `grep` and lets a damaged file be read past the fault.
class TraceWriter {
 public:
  explicit TraceWriter(WriteContext& context)
      : context_(context),
        profile_(context.profile),
        timeline_(context.timeline(kMostSpansOfSamples)),
        has_samples_(std::ranges::any_of(timeline_.lanes,
                                         [](const Lane& lane) { return !lane.samples.empty(); })),
        flows_(
            profile_, timeline_, [this](const Lane& lane) { return !is_async(lane); },
            [this](const Lane& lane, const LaneFlows::End& end) { write_flow_end(lane, end); }) {}

  void write() {
    context_.output.write("{");
    if (is_synthetic()) write_scale();
    context_.output.write("\"traceEvents\":[");
    if (flows_.left_out() > 0) context_.diagnostics.report(kAsyncFlows, {}, "", flows_.left_out());
    write_names();
    for (const Lane& lane : timeline_.lanes) {
      is_async(lane) ? write_async_spans(lane) : write_spans(lane);
      flows_.after_spans(lane);
      write_instants(lane);
    }
    if (has_samples_) write_samples();
    if (!is_synthetic()) write_counters();
    context_.output.write("\n],\"displayTimeUnit\":\"ns\"}\n");
  }

 private:
  bool is_synthetic() const { return timeline_.source == Timeline::Source::synthetic; }

  // Viewers leave asynchronous spans out of their totals, so samples never become such.
  bool is_async(const Lane& lane) const {
    return timeline_.source == Timeline::Source::spans &&
           profile_.tracks[lane.track].kind == TrackKind::async;
  }

  void write_scale() {
    const Metric& metric = profile_.metrics[context_.metric];
    JsonWriter json;
    json.key("otherData").begin_object();
    json.key(kMetricKey).string(metric.name).key(kUnitKey).string(metric.unit).end_object();
    context_.output.write(json.text() + ",");
  }

  static JsonWriter begin_event(std::string_view phase, std::string_view name, const Lane& lane) {
    JsonWriter json;
    json.begin_object().key("ph").string(phase).key("name").string(name);
    json.key("pid").integer(lane.pid).key("tid").integer(lane.tid);
    return json;
  }

  static JsonWriter begin_event(std::string_view phase, const FrameInfo& frame, const Lane& lane,
                                Nanoseconds time) {
    JsonWriter json = begin_event(phase, frame.name, lane);
    if (!frame.module.empty()) json.key("cat").string(frame.module);
    json.key("ts").literal(format_microseconds(time));
    return json;
  }

  void end_event(JsonWriter& json) {
    context_.output.write(std::exchange(separator_, ",\n"));
    context_.output.write(json.end_object().text());
  }

  void add_args(JsonWriter& json, const FrameInfo& frame, TagSetId tags) const {
    if (tags == kNoTags && frame.file.empty()) return;
    json.key("args").begin_object();
    for (const TagInfo& tag : describe(profile_, tags)) write_tag_value(json.key(tag.name), tag);
    if (!frame.file.empty()) {
      json.key("defined_in")
          .string(frame.first_line == 0 ? std::string(frame.file)
                                        : fmt::format("{}:{}", frame.file, frame.first_line));
    }
    json.end_object();
  }

  void write_metadata(const Lane& lane, std::string_view kind, std::string_view key,
                      std::string_view value) {
    if (value.empty()) return;
    JsonWriter json = begin_event("M", kind, lane);
    // speedscope looks for a CPU profile only in a trace whose events have all that Chrome's do.
    if (has_samples_) json.key("cat").string("__metadata").key("ts").integer(0);
    json.key("args").begin_object().key(key).string(value).end_object();
    end_event(json);
  }

  void write_names() {
    std::set<int64_t> processes;
    for (const Lane& lane : timeline_.lanes) {
      ThreadInfo track = describe(profile_, lane.track);
      if (processes.insert(lane.pid).second) {
        // Some viewers show no labels, but all show the name.
        if (is_synthetic() && track.process_name.empty()) track.process_name = kSyntheticName;
        write_metadata(lane, "process_name", "name", track.process_name);
        if (is_synthetic()) write_metadata(lane, "process_labels", "labels", kSyntheticName);
      }
      if (!is_async(lane)) write_metadata(lane, "thread_name", "name", track.name);
    }
  }

  void write_edge(std::string_view phase, const Lane& lane, const TimelineSpan& span) {
    const FrameInfo frame = describe(profile_, span.frame);
    const bool is_begin = phase == "B";
    is_begin ? flows_.before_begin(lane, span) : flows_.before_end(lane, span);
    JsonWriter json = begin_event(phase, frame, lane, is_begin ? span.start : span.end);
    // speedscope takes a begin and an end with the same time, name and arguments for one span.
    if (is_begin || span.start == span.end) {
      add_args(json, frame, span.tags);
    } else {
      json.key("args").begin_object().end_object();
    }
    end_event(json);
  }

  // As begins and ends: viewers add a duration to a time in floating point, and then find spans
  // that touch to overlap. Spans of no length go before the begins of their moment, which is the
  // only place where speedscope pairs them up.
  void write_spans(const Lane& lane) {
    std::vector<const TimelineSpan*> starting;
    const auto advance_to = [&](Nanoseconds time) {
      if (starting.empty() || starting.front()->start == time) return;
      for (const TimelineSpan* span : starting) write_edge("B", lane, *span);
      starting.clear();
    };
    const auto begin = [&](const TimelineSpan& span) {
      advance_to(span.start);
      if (span.start != span.end) return starting.push_back(&span);
      write_edge("B", lane, span);
      write_edge("E", lane, span);
    };
    lane.for_each_edge(begin, [&](const TimelineSpan& span) {
      advance_to(span.end);
      if (span.start != span.end) write_edge("E", lane, span);
    });
  }

  // Asynchronous spans nest only within one category, so all take that of the outermost.
  void write_async_spans(const Lane& lane) {
    std::string_view category;
    const auto write_async_edge = [&](const TimelineSpan& span, bool is_begin) {
      FrameInfo frame = describe(profile_, span.frame);
      if (span.depth == 0) category = frame.module;
      if (std::exchange(frame.module, category) != category) context_.lost.add(Detail::modules);
      JsonWriter json =
          begin_event(is_begin ? "b" : "e", frame, lane, is_begin ? span.start : span.end);
      if (category.empty()) json.key("cat").string("");
      json.key("id2").begin_object().key("local").string(fmt::format("{:#x}", lane.tid));
      json.end_object();
      if (is_begin) add_args(json, frame, span.tags);
      end_event(json);
    };
    lane.for_each_edge([&](const TimelineSpan& span) { write_async_edge(span, true); },
                       [&](const TimelineSpan& span) { write_async_edge(span, false); });
  }

  void write_samples() {
    context_.diagnostics.report(kStayedSamples);
    context_.lost = context_.lost + Details{Detail::modules, Detail::files};
    SampleWriter samples(profile_, [this](JsonWriter& json) { end_event(json); });
    for (const Lane& lane : timeline_.lanes) samples.write(lane);
  }

  void write_instants(const Lane& lane) {
    for (const TimelineInstant& instant : lane.instants) {
      const FrameInfo frame = describe(profile_, instant.frame);
      JsonWriter json = begin_event("i", frame, lane, instant.time);
      json.key("s").string("t");
      add_args(json, frame, instant.tags);
      end_event(json);
      flows_.after_instant(lane, instant);
    }
  }

  void write_flow_end(const Lane& lane, const LaneFlows::End& end) {
    JsonWriter json = begin_event(end.is_source ? "s" : "f", {.name = end.name, .module = "flow"},
                                  lane, end.time);
    json.key("id").literal(std::to_string(end.id));
    if (!end.is_source) json.key("bp").string("e");
    end_event(json);
  }

  // The series that a counter has at one time are one event.
  void write_counters() {
    const auto event_key = [&](const CounterReading& reading) {
      const Counter& counter = profile_.counters[reading.counter];
      return std::tuple(counter.track, counter.name, reading.time);
    };
    const auto& readings = profile_.readings;
    for (auto first = readings.begin(); first != readings.end();) {
      std::set<CounterId> seen;
      const auto last = std::find_if(first, readings.end(), [&](const CounterReading& reading) {
        return event_key(reading) != event_key(*first) || !seen.insert(reading.counter).second;
      });
      write_counter({first, last});
      first = last;
    }
  }

  void write_counter(std::span<const CounterReading> readings) {
    const CounterInfo counter = describe(profile_, readings.front().counter);
    const Lane& lane = timeline_.lanes[timeline_.first_lane[counter.track]];
    JsonWriter json = begin_event("C", {.name = counter.name}, lane, readings.front().time);
    // Counters belong to a process, so a thread's own need an id.
    if (profile_.tracks[counter.track].tid != kUnknownTaskId) {
      json.key("id").string(std::to_string(lane.tid));
    }
    json.key("args").begin_object();
    for (const CounterReading& reading : readings) {
      const CounterInfo info = describe(profile_, reading.counter);
      const std::string_view unnamed = info.unit.empty() ? "value" : info.unit;
      json.key(info.series.empty() ? unnamed : info.series).literal(reading.value.to_string());
    }
    end_event(json.end_object());
  }

  WriteContext& context_;
  const Profile& profile_;
  const Timeline timeline_;
  const bool has_samples_;
  LaneFlows flows_;
  std::string_view separator_ = "\n";
};

}  // namespace

const Writer kWriter{.carries = {Detail::times, Detail::threads, Detail::tags, Detail::counters,
                                 Detail::modules, Detail::files, Detail::flows},
                     .carries_spans = true,
                     .most_viewable_bytes = kLongestBrowserString,
                     .write = [](WriteContext& context) { TraceWriter(context).write(); }};

}  // namespace flamekit::chrome_trace
