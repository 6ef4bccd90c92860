#include "formats/traces/ctf/writer.h"

#include <algorithm>

#include "base/error.h"
#include "formats/traces/ctf/folder.h"
#include "formats/traces/ctf/packet_writer.h"
#include "model/describe.h"

namespace flamekit::ctf {
namespace {

constexpr std::string_view kStreamFile = "events";
constexpr int64_t kSecond = 1'000'000'000;

struct Moment {
  Nanoseconds time;
  uint32_t lane;
  uint32_t item;  // a frame, or the index of a counter's reading
  TagSetId tags;
  OwnEvent event;
};

// One stream for each lane would need no sorting, but readers keep every stream's file open.
LargeVector<Moment> in_time_order(const Profile& profile, const Timeline& timeline) {
  LargeVector<Moment> moments;
  for (uint32_t lane = 0; lane < timeline.lanes.size(); ++lane) {
    const auto add = [&](OwnEvent event, Nanoseconds time, const auto& item) {
      moments.push_back({time, lane, index_of(item.frame), item.tags, event});
    };
    timeline.lanes[lane].for_each_edge(
        [&](const TimelineSpan& span) { add(OwnEvent::begin, span.start, span); },
        [&](const TimelineSpan& span) { add(OwnEvent::end, span.end, span); });
    for (const TimelineInstant& instant : timeline.lanes[lane].instants) {
      add(OwnEvent::instant, instant.time, instant);
    }
  }
  const bool has_counters = timeline.source != Timeline::Source::synthetic;
  for (uint32_t index = 0; has_counters && index < profile.readings.size(); ++index) {
    const CounterReading& reading = profile.readings[index];
    const uint32_t lane = timeline.first_lane[profile.counters[reading.counter].track];
    moments.push_back({reading.time, lane, index, kNoTags, OwnEvent::counter});
  }
  std::ranges::stable_sort(moments, {}, &Moment::time);
  return moments;
}

// A clock's values have no sign, so it starts before the first of any negative times.
int64_t choose_origin_seconds(const LargeVector<Moment>& moments) {
  if (moments.empty()) return 0;
  const int64_t seconds = moments.front().time < 0 ? moments.front().time / kSecond - 1 : 0;
  if (Int128{std::max<Nanoseconds>(moments.back().time, 0)} - Int128{seconds} * kSecond >=
      INT64_MAX) {
    throw Error("the times are too far apart for CTF's clock; write pprof or .flame instead");
  }
  return seconds;
}

class TraceWriter {
 public:
  explicit TraceWriter(WriteContext& context)
      : context_(context),
        profile_(context.profile),
        timeline_(context.timeline()),
        moments_(in_time_order(profile_, timeline_)),
        origin_seconds_(choose_origin_seconds(moments_)),
        packets_(context.output),
        is_defined_(profile_.frames.size()) {}

  void write() {
    context_.output.begin_file(kMetadataFile);
    context_.output.write(own_metadata(origin_seconds_));
    context_.output.begin_file(kStreamFile);
    if (!moments_.empty()) write_definitions(moments_.front().time);
    for (const Moment& moment : moments_) write(moment);
    packets_.flush();
  }

 private:
  PacketWriter& start(OwnEvent event, Nanoseconds time, const Lane& lane) {
    const auto since_origin = static_cast<uint64_t>(time - origin_seconds_ * kSecond);
    return packets_.event(event, since_origin, lane.pid, lane.tid);
  }

  bool is_synthetic() const { return timeline_.source == Timeline::Source::synthetic; }

  // What the nanoseconds stand for, in a timeline that is synthetic or was read from such a one.
  const Metric* scale() const {
    if (is_synthetic()) return &profile_.metrics[context_.metric];
    for (const SampleTable& table : profile_.tables) {
      if (timeline_.source != Timeline::Source::spans || table.kind != RowKind::spans) continue;
      const Metric& metric = profile_.metrics[table.metrics.front()];
      if (metric.unit != units::kNanoseconds) return &metric;
    }
    return nullptr;
  }

  void write_definitions(Nanoseconds time) {
    if (const Metric* metric = scale()) {
      start(OwnEvent::scale, time, timeline_.lanes.front());
      packets_.text(kSyntheticName).text(metric->name).text(metric->unit);
    }
    for (const Lane& lane : timeline_.lanes) {
      const ThreadInfo track = describe(profile_, lane.track);
      // Samples on an asynchronous track would be read back as another metric.
      const bool is_async =
          track.kind == TrackKind::async && timeline_.source == Timeline::Source::spans;
      start(OwnEvent::track, time, lane)
          .text(track.name)
          .text(track.process_name)
          .numbers(is_async);
    }
  }

  void define_frame(const Moment& first_use) {
    const FrameInfo frame = describe(profile_, id_at<FrameId>(first_use.item));
    start(OwnEvent::frame, first_use.time, timeline_.lanes[first_use.lane]);
    packets_.numbers(first_use.item).text(frame.name).text(frame.file);
    packets_.numbers(frame.first_line, frame.line, frame.address, frame.kind, frame.inlined);
    packets_.text(frame.module).text(frame.build_id);
    packets_.numbers(frame.mapping.start, frame.mapping.end, frame.mapping.file_offset);
    is_defined_[first_use.item] = true;
  }

  void write(const Moment& moment) {
    const bool has_frame = moment.event != OwnEvent::counter;
    if (has_frame && !is_defined_[moment.item]) define_frame(moment);
    start(moment.event, moment.time, timeline_.lanes[moment.lane]);
    if (!has_frame) return write(profile_.readings[moment.item]);

    packets_.text(profile_.name_of(id_at<FrameId>(moment.item)));
    if (moment.event == OwnEvent::end) return;
    const std::vector<TagInfo> tags = describe(profile_, moment.tags);
    packets_.numbers(moment.item, static_cast<uint32_t>(tags.size()));
    for (const TagInfo& tag : tags) {
      packets_.text(tag.name).text(tag.value).text(tag.unit).numbers(tag.kind);
    }
  }

  void write(const CounterReading& reading) {
    const CounterInfo counter = describe(profile_, reading.counter);
    packets_.text(counter.name).text(counter.series).text(counter.unit);
    packets_.numbers(reading.value.to_double()).text(reading.value.to_string());
  }

  WriteContext& context_;
  const Profile& profile_;
  Timeline timeline_;
  LargeVector<Moment> moments_;
  int64_t origin_seconds_;
  PacketWriter packets_;
  std::vector<bool> is_defined_;  // by frame
};

}  // namespace

const Writer kWriter{
    .carries = {Detail::times, Detail::threads, Detail::tags, Detail::counters, Detail::modules,
                Detail::files, Detail::lines, Detail::addresses, Detail::frame_kinds},
    .carries_spans = true,
    .write = [](WriteContext& context) { TraceWriter(context).write(); }};

bool is_written_trace(const std::string& path) {
  const Path folder = path;
  const Path metadata = folder / kMetadataFile;
  const Path stream = folder / kStreamFile;
  return list_folder(folder) == std::vector{stream, metadata} &&
         first_bytes(metadata, kOwnSignature.size()) == kOwnSignature &&
         starts_like_stream(first_bytes(stream, sizeof kStreamMagic));
}

}  // namespace flamekit::ctf
