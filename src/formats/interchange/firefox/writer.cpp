#include "formats/interchange/firefox/writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/interchange/firefox/marker_writer.h"
#include "formats/interchange/firefox/sample_writer.h"
#include "formats/interchange/firefox/stack_writer.h"

namespace flamekit::firefox {
namespace {

// The viewer upgrades older versions. This is the first in which a counter says how to show it.
constexpr int kWrittenVersion = 63;
constexpr int kGeckoVersion = 34;

class FileWriter {
 public:
  explicit FileWriter(WriteContext& context)
      : context_(context),
        profile_(context.profile),
        provenance_(Provenance::of(context, is_timed(profile_, context.metric))),
        samples_(context, provenance_),
        markers_(context, provenance_),
        json_(context.output) {}

  void write() {
    if (!provenance_.is_timed) {
      context_.lost = context_.lost + Details{Detail::times, Detail::tags, Detail::counters};
    }
    const std::vector<Readings> readings = readings_by_counter();
    choose_threads(readings);
    json_.begin_object();
    write_meta();
    write_libraries(profile_, json_);
    write_shared(context_, json_);
    json_.key("threads").begin_array();
    for (size_t i = 0; i < threads_.size(); ++i) write_thread(i);
    json_.end_array().key("counters").begin_array();
    for (const Readings& series : readings) write_counter(series);
    json_.end_array().end_object();
    json_.finish();
  }

 private:
  using Readings = std::vector<CounterReading>;

  // None is empty.
  std::vector<Readings> readings_by_counter() const {
    if (!provenance_.is_timed) return {};
    std::vector<Readings> all(profile_.counters.size());
    for (const CounterReading& one : profile_.readings) all[index_of(one.counter)].push_back(one);
    std::erase_if(all, [](const Readings& series) { return series.empty(); });
    for (Readings& series : all) std::ranges::stable_sort(series, {}, &CounterReading::time);
    return all;
  }

  // The viewer groups threads by this text.
  std::string pid_of(TrackId id) const {
    const Track& track = profile_.tracks[id];
    if (track.pid != kUnknownTaskId) return std::to_string(track.pid);
    if (track.process_name == StringId{}) return "unknown";
    return fmt::format("unknown.{}", index_of(track.process_name));
  }

  // A counter needs a thread in its process, and the viewer at least one thread.
  void choose_threads(const std::vector<Readings>& readings) {
    std::set<TrackId> tracks;
    for (const auto& [track, samples] : samples_.series()) tracks.insert(track);
    for (const auto& [track, markers] : markers_.markers()) tracks.insert(track);
    for (const TrackId track : tracks) add_thread(track);
    for (const Readings& series : readings) {
      const TrackId track = profile_.counters[series.front().counter].track;
      if (!main_threads_.contains(pid_of(track))) add_thread(track);
    }
    if (threads_.empty()) add_thread(TrackId{});
  }

  void add_thread(TrackId id) {
    const Track& track = profile_.tracks[id];
    const auto main = main_threads_.try_emplace(pid_of(id), threads_.size()).first;
    if (track.kind == TrackKind::thread && track.tid == track.pid) main->second = threads_.size();
    threads_.push_back(id);
  }

  void write_meta() {
    json_.key("meta").begin_object();
    json_.key("preprocessedProfileVersion").integer(kWrittenVersion);
    json_.key("version").integer(kGeckoVersion);
    json_.key("product").string(provenance_.title(context_)).key("importedFrom").string("flamekit");
    json_.key("interval").literal(in_milliseconds(Weight(samples_.interval())));
    json_.key("startTime").literal(in_milliseconds(provenance_.origin));
    json_.key("processType").integer(0).key("stackwalk").integer(1);
    // Otherwise the viewer would send the libraries' names to Mozilla's symbol server.
    json_.key("symbolicated").boolean(true);
    json_.key("usesOnlyOneStackType").boolean(true);
    json_.key("sourceCodeIsNotOnSearchfox").boolean(true);
    provenance_.write(json_);
    markers_.write_meta(json_);
    json_.end_object();
  }

  // Each must differ, so a later track under one id gets a suffix, as in samply's profiles.
  std::string unique_tid(const ThreadInfo& thread) {
    const bool has_id = thread.kind == TrackKind::thread && thread.tid != kUnknownTaskId;
    const std::string tid = has_id ? std::to_string(thread.tid) : "unknown";
    const int earlier = tid_uses_[tid]++;
    return earlier == 0 ? tid : fmt::format("{}.{}", tid, earlier);
  }

  void write_thread(size_t index) {
    const TrackId track = threads_[index];
    const ThreadInfo thread = describe(profile_, track);
    json_.begin_object().key("name").string(thread.name.empty() ? kUnnamedThread : thread.name);
    if (!thread.process_name.empty()) json_.key("processName").string(thread.process_name);
    json_.key("pid").string(pid_of(track)).key("tid").string(unique_tid(thread));
    json_.key("isMainThread").boolean(main_threads_.at(pid_of(track)) == index);
    json_.key("processType").string("default").key("pausedRanges").literal("[]");
    json_.key("processStartupTime").integer(0).key("processShutdownTime").null();
    json_.key("registerTime").integer(0).key("unregisterTime").null();
    samples_.write(track, json_);
    markers_.write(track, json_);
    json_.end_object();
  }

  void write_counter_display(const CounterInfo& counter) {
    const std::string label = fmt::format("{} {}", counter.name, counter.series);
    json_.key("display").begin_object().key("graphType").string("line-accumulated");
    json_.key("label").string(trim(label)).key("unit").string(counter.unit);
    json_.key("color").string("teal").key("markerSchemaLocation").null();
    json_.key("sortWeight").integer(0).key("tooltipRows").begin_array().begin_object();
    json_.key("type").string("value").key("source").string("accumulated");
    json_.key("label").string("Above the lowest value").key("format").begin_object();
    json_.key("unit").string(counter.unit == units::kBytes ? "bytes" : "number").end_object();
    json_.end_object().end_array().end_object();
  }

  // The viewer wants each value as its change from the one before.
  void write_counter(const Readings& rows) {
    const CounterInfo counter = describe(profile_, rows.front().counter);
    const std::string pid = pid_of(counter.track);
    json_.begin_object().key("name").string(counter.name).key("series").string(counter.series);
    json_.key("category").string(kNoCategory).key("description").string(counter.name);
    json_.key("pid").string(pid);
    json_.key("mainThreadIndex").integer(static_cast<int64_t>(main_threads_.at(pid)));
    write_counter_display(counter);
    json_.begin_table("samples", rows.size());
    json_.column("time", [&](size_t row) {
      json_.literal(in_milliseconds(Weight(rows[row].time) - provenance_.origin));
    });
    json_.column("count", [&](size_t row) {
      json_.literal((rows[row].value - (row == 0 ? Weight() : rows[row - 1].value)).to_string());
    });
    json_.end_object().end_object();
  }

  WriteContext& context_;
  const Profile& profile_;
  Provenance provenance_;
  SampleWriter samples_;
  MarkerWriter markers_;
  ColumnWriter json_;
  std::vector<TrackId> threads_;
  std::map<std::string, size_t> main_threads_;  // by pid
  HashMap<std::string, int> tid_uses_;
};

}  // namespace

const Writer kWriter{.carries = Details::all() - Details{Detail::lifetimes, Detail::flows},
                     .carries_spans = true,
                     .takes = kStackSettings + Settings{Setting::title},
                     .most_viewable_bytes = kLongestBrowserString,
                     .write = [](WriteContext& context) { FileWriter(context).write(); }};

}  // namespace flamekit::firefox
