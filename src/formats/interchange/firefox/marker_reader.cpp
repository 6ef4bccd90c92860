#include "formats/interchange/firefox/marker_reader.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "base/label_marks.h"
#include "base/text.h"
#include "formats/interchange/firefox/layout.h"
#include "formats/interchange/firefox/rows.h"
#include "formats/shared/json/json_tags.h"

namespace flamekit::firefox {
namespace {

constexpr std::string_view kMarkerTime = "marker-time";

// True for the members of a marker's data that are no arguments.
bool is_structural(std::string_view key, JsonValue value) {
  if (key == "stack" || key == "cause") return !value || value.is(JsonType::object);
  return key == "startTime" || key == "endTime" ||
         (key == "interval" && value.is(JsonType::string));
}

struct Timing {
  Phase phase;
  JsonValue start;
  JsonValue end;
};

std::string text_if_string(JsonValue value) {
  return value.is(JsonType::string) ? value.text() : "";
}

// Old markers have one time, and their data tells the rest.
Timing timing_from_data(JsonValue time, const JsonObject& data) {
  const std::string edge = text_if_string(data["interval"]);
  if (edge == "start") return {Phase::start, time, time};
  if (edge == "end") return {Phase::end, time, time};
  if (data["startTime"].is(JsonType::number) && data["endTime"].is(JsonType::number)) {
    return {Phase::interval, data["startTime"], data["endTime"]};
  }
  return {Phase::instant, time, time};
}

// Gecko has a whole thread of one sample there.
StackId cause_of(const Thread& thread, const JsonObject& data) {
  StackId cause = stack_at(thread.stacks, JsonObject(data["cause"])["stack"]);
  for_each_row(JsonObject(JsonObject(data["stack"])["samples"]), {"stack"},
               [&](JsonValue stack) { cause = stack_at(thread.stacks, stack); });
  return cause;
}

// flamekit writes the chosen metric as samples, so markers of that metric would count twice.
bool is_in_samples(const Process& process, std::string_view metric) {
  return process.provenance && process.provenance->metric == metric;
}

// The first lane takes every span that nests there. The others take the rest, one after another.
std::vector<SpanEvents> spread_over_lanes(SpanEvents spans) {
  std::ranges::stable_sort(spans, [](const SpanEvent& a, const SpanEvent& b) {
    return std::pair(a.time, b.end) < std::pair(b.time, a.end);
  });
  std::vector<SpanEvents> lanes(1);
  std::vector<Nanoseconds> open_ends;
  using BusyLane = std::pair<Nanoseconds, size_t>;
  std::priority_queue<BusyLane, std::vector<BusyLane>, std::greater<>> busy;
  for (const SpanEvent& span : spans) {
    while (!open_ends.empty() && open_ends.back() <= span.time) open_ends.pop_back();
    if (open_ends.empty() || span.end <= open_ends.back()) {
      open_ends.push_back(span.end);
      lanes.front().push_back(span);
      continue;
    }
    size_t lane = lanes.size();
    if (!busy.empty() && busy.top().first <= span.time) {
      lane = busy.top().second;
      busy.pop();
    } else {
      lanes.emplace_back();
    }
    lanes[lane].push_back(span);
    busy.emplace(span.end, lane);
  }
  return lanes;
}

}  // namespace

struct MarkerReader::Marker {
  Phase phase;
  SpanEvent span;
  StringId name;
};

void MarkerReader::read(const Thread& thread, std::optional<TimeRange> sampled) {
  range_ = sampled;
  spans_.clear();
  open_ = {};
  const Profile& profile = context_.profile.profile();
  const auto add = [&](JsonValue name, JsonValue phase, JsonValue start, JsonValue end,
                       JsonValue time, JsonValue category, JsonValue payload) {
    const JsonObject data(payload);
    const Timing timing = phase ? Timing{static_cast<Phase>(phase.index(4, "phase")), start, end}
                                : timing_from_data(time, data);
    const Nanoseconds from =
        thread.process.time(timing.phase == Phase::end ? timing.end : timing.start);
    const std::string type = text_if_string(data["type"]);
    if (type == "JS allocation" || type == "Native allocation") {
      return add_allocation(type == "JS allocation" ? Heap::script : Heap::native,
                            {cause_of(thread, data), thread.track, from}, data["size"].decimal(),
                            context_.profile);
    }
    const Nanoseconds to = timing.phase == Phase::interval ? thread.process.time(timing.end) : from;
    if (to < from) context_.diagnostics.report(kNegativeSpan);
    const FrameId frame =
        events_.frame(string_at(thread.strings, name), thread.process.category(category));
    add_marker(thread, {timing.phase,
                        {from, std::max(from, to), frame, read_tags(thread, data, type)},
                        profile.functions[profile.frames[frame].function].name});
  };
  salvage_rows(JsonObject(thread.json["markers"]),
               {"name", "phase", "startTime", "endTime", "time", "category", "data"},
               context_.diagnostics, add);
  if (!spans_.empty() && !is_in_samples(thread.process, kMarkerTime)) add_spans(thread);
}

void MarkerReader::add_marker(const Thread& thread, const Marker& marker) {
  const SpanEvent& span = marker.span;
  extend(range_, span.time);
  extend(range_, span.end);
  switch (marker.phase) {
    case Phase::instant:
      if (is_in_samples(thread.process, units::kEvents)) return;
      return events_.instant(thread.track, span.time, span.frame, span.tags);
    case Phase::interval: return spans_.push_back(span);
    case Phase::start:
      open_[marker.name].push_back(spans_.size());
      return spans_.push_back({span.time, kNoTime, span.frame, span.tags});
    case Phase::end: return end_span(marker);
  }
}

void MarkerReader::end_span(const Marker& marker) {
  const SpanEvent& end = marker.span;
  std::vector<size_t>& open = open_[marker.name];
  if (open.empty()) return spans_.push_back({kNoTime, end.time, end.frame, end.tags});
  SpanEvent& span = spans_[open.back()];
  open.pop_back();
  if (end.time < span.time) context_.diagnostics.report(kNegativeSpan);
  span.end = std::max(span.time, end.time);

  // The end mostly repeats the start's data, and has the last word.
  ProfileBuilder& profile = context_.profile;
  const std::vector<TagInfo> later = describe(profile.profile(), end.tags);
  for (const TagInfo& tag : describe(profile.profile(), std::exchange(span.tags, end.tags))) {
    if (std::ranges::find(later, tag.name, &TagInfo::name) == later.end()) {
      span.tags = profile.tag(span.tags, tag);
    }
  }
}

TagSetId MarkerReader::read_tags(const Thread& thread, const JsonObject& data,
                                 const std::string& type) {
  ProfileBuilder& profile = context_.profile;
  TagSetId tags = kNoTags;
  for (const auto& [key, value] : data.members()) {
    std::string_view name = key;
    if (type == kTaggedMarkerType && !take_prefix(name, kTagPrefix)) continue;
    if (is_structural(key, value)) continue;
    JsonReader json = value.whole().reader();
    const bool is_index =
        value.is(JsonType::number) && thread.process.indexed_fields.contains({type, key});
    tags = profile.tag(tags, is_index ? TagInfo{name, string_at(thread.strings, value)}
                                      : read_json_tag(json, name));
  }
  const StackId cause = cause_of(thread, data);
  if (cause == kEmptyStack) return tags;
  const Profile& read = profile.profile();
  return profile.tag(tags, {"cause", read.name_of(read.stacks.frame(cause))});
}

void MarkerReader::add_spans(const Thread& thread) {
  ProfileBuilder& profile = context_.profile;
  const TimeRange range = range_.value_or(TimeRange{});
  for (SpanEvent& span : spans_) {
    if (span.time != kNoTime && span.end != kNoTime) continue;
    span.tags = profile.tag(span.tags, {kUnfinishedKey, "true", TagKind::boolean});
    if (span.time == kNoTime) span.time = range.first;
    if (span.end == kNoTime) span.end = range.last;
  }
  const TableId table =
      profile.table({profile.metric(kMarkerTime, units::kNanoseconds)}, RowKind::spans);
  ThreadInfo info = describe(profile.profile(), thread.track);
  info.kind = TrackKind::async;
  for (SpanEvents& lane : spread_over_lanes(std::exchange(spans_, {}))) {
    info.tid = ++lane_count_;
    const TrackId track = profile.thread(info);
    nest_spans(std::move(lane), profile, context_.diagnostics, [&](const NestedSpan& span) {
      profile.add(table, {span.stack, track, span.start, span.end, span.tags},
                  Weight(span.end) - Weight(span.start) - span.time_in_children);
    });
  }
}

}  // namespace flamekit::firefox
