// The spans, instants and flows of a trace, in any order, turned into stacks and metrics.
//
//   time          the self time of spans on threads; the default
//   running       and `suspended`: its two parts, where some spans are waits
//   async-time    the self time of spans on asynchronous tracks
//   summary-time  the self time of spans that repeat or frame others, as `summaries.h` tells
//   events        the number of instants
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/reader.h"
#include "formats/shared/spans/flow_events.h"
#include "formats/shared/spans/span_nester.h"

namespace flamekit {

class TraceEvents {
 public:
  explicit TraceEvents(ReadContext& context) : context_(context) {}

  // A span's name is no symbol, so it stays as it is unless the user asked for a style. Its
  // category is its module.
  FrameId frame(std::string_view name, std::string_view category);

  // For a span that is a summary, although its category does not say so.
  FrameId summary_frame(std::string_view name, std::string_view category);

  void begin(TrackId track, Nanoseconds time, FrameId frame, TagSetId tags = kNoTags) {
    add_edge(track, {time, SpanEvent::kOpen, frame, tags});
    if (keeps_flows_) holders(track).begin(time, frame);
  }

  // Ends whatever is innermost at that time. The tags are added to the span's.
  void end(TrackId track, Nanoseconds time, TagSetId tags = kNoTags) {
    add_edge(track, {time, time, kNo<FrameId>, tags});
    if (keeps_flows_) holders(track).end(time);
  }

  // A span that ends before it starts is reported, and lasts no time. The end may be
  // `SpanEvent::kNever`.
  void complete(TrackId track, Nanoseconds start, Nanoseconds end, FrameId frame,
                TagSetId tags = kNoTags) {
    TrackEvents& events = on(track);
    if (events.log) unpack_log(events);
    if (end < start) report_negative(frame);
    events.rest.push_back({start, std::max(start, end), frame, tags});
    if (keeps_flows_) holders(track).complete(start, frame);
  }

  void instant(TrackId track, Nanoseconds time, FrameId frame, TagSetId tags = kNoTags);

  FlowEvents& flows() { return flows_; }

  // For a flow event of its own, which belongs to the span that is open.
  void place_in_open_span(FlowPointId point, TrackId track) {
    flows_.place(point, track, holders(track).holder_at(flows_.time_of(point)));
  }

  // For the flows of the begin, end, span or instant that the track got last. `point` may be `kNo`.
  void place_at_last_event(FlowPointId point, TrackId track) {
    if (point != kNo<FlowPointId>) flows_.place(point, track, holders(track).last_holder());
  }

  // `kNoTime` if the track has had no event, or if flows are not needed.
  Nanoseconds last_event_time(TrackId track) { return holders(track).last_time(); }

  // For a synthetic timeline that says what its nanoseconds stand for.
  void weigh_as(std::string_view metric, std::string_view unit);

  // Adds the spans and flows to the profile, and makes the spans' time its default metric.
  void finish();

 private:
  // Where totals suffice, what can goes in `log`, until the track has a whole span.
  struct TrackEvents {
    std::optional<EdgeLog> log;
    SpanEvents rest;
  };

  static constexpr size_t kRecentFrames = 1024;
  struct RecentFrame {
    std::string_view name;  // in `texts_`, as is the category
    std::string_view category;
    FrameId frame = kNo<FrameId>;
  };

  using Tracks = IdVector<TrackId, TrackEvents>;

  TrackEvents& on(TrackId track) {
    if (index_of(track) >= spans_.size()) add_tracks_up_to(track);
    return spans_[track];
  }

  void add_edge(TrackId track, const SpanEvent& edge) {
    TrackEvents& events = on(track);
    if (!events.log || !events.log->add(edge.time, edge.frame, edge.tags))
      events.rest.push_back(edge);
  }

  HolderTracker& holders(TrackId track);
  bool are_totals_enough() const;
  void add_tracks_up_to(TrackId track);
  static void unpack_log(TrackEvents& events);
  void report_negative(FrameId frame);
  Tracks take_summaries();
  void nest(TrackEvents& events, const std::function<void(const NestedSpan&)>& emit);
  void add_spans(Tracks& tracks, TrackKind kind, const std::vector<MetricId>& metrics);
  bool has_spans(TrackKind kind) const;

  ReadContext& context_;
  const bool keeps_flows_ = context_.profile.needs().flows;
  Tracks spans_;
  FlowEvents flows_{context_};
  IdVector<TrackId, HolderTracker> holders_;
  std::optional<TableId> instants_;
  StringTable texts_;
  HashMap<std::tuple<StringId, StringId>, FrameId> frames_;
  std::vector<RecentFrame> recent_frames_{kRecentFrames};  // by a sketch of their texts
  std::string metric_name_ = "time";
  std::string metric_unit_{units::kNanoseconds};
};

}  // namespace flamekit
