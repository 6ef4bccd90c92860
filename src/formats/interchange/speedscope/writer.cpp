#include "formats/interchange/speedscope/writer.h"

#include <algorithm>

#include "analysis/sample_series.h"
#include "formats/interchange/speedscope/profile_name.h"
#include "formats/interchange/speedscope/steps.h"
#include "formats/shared/json/json_provenance.h"

namespace flamekit::speedscope {
namespace {

template <class Test>
bool any_weight(const Profile& profile, MetricId metric, Test test) {
  return std::any_of(profile.tables.begin(), profile.tables.end(), [&](const SampleTable& table) {
    const LargeVector<Weight>* weights = table.column(metric);
    return weights != nullptr && std::ranges::any_of(*weights, test);
  });
}

// A profile has one axis, so it can be that of time only if the weights are durations.
bool weighs_time(const Profile& profile, MetricId metric) {
  const auto is_no_duration = [](Weight weight) {
    return weight.is_negative() || !weight.is_whole();
  };
  const auto weighs_its_length = [&](const SampleTable& table) {
    if (table.column(metric) == nullptr || table.kind == RowKind::samples) return true;
    return table.kind == RowKind::spans && table.metrics.front() == metric;
  };
  return profile.metrics[metric].unit == units::kNanoseconds && is_timed(profile, metric) &&
         std::all_of(profile.tables.begin(), profile.tables.end(), weighs_its_length) &&
         !any_weight(profile, metric, is_no_duration);
}

bool has_spans(const Profile& profile, MetricId metric) {
  return std::any_of(profile.tables.begin(), profile.tables.end(), [&](const SampleTable& table) {
    return table.kind == RowKind::spans && table.column(metric) != nullptr;
  });
}

std::string_view unit_name(std::string_view unit) {
  if (unit == units::kNanoseconds) return "nanoseconds";
  return unit == units::kBytes ? "bytes" : "none";
}

class FileWriter {
 public:
  explicit FileWriter(WriteContext& context)
      : context_(context),
        profile_(context.profile),
        provenance_(Provenance::of(context, weighs_time(profile_, context.metric))) {}

  void write() {
    json_.begin_object();
    json_.key("$schema").string("https://www.speedscope.app/file-format-schema.json");
    json_.key("exporter").string("flamekit").key("name").string(provenance_.title(context_));
    provenance_.write(json_);
    write_frames();
    json_.key("profiles").begin_array();
    // As events, samples would take ten times the room.
    const bool suits_events = provenance_.is_timed && has_spans(profile_, context_.metric);
    suits_events ? write_evented_profiles() : write_sampled_profiles();
    if (!has_profile_) write_samples(TrackId{}, {});  // speedscope refuses a file without one
    json_.end_array().end_object();
    context_.output.write(json_.take() + "\n");
  }

 private:
  enum class EntryId : uint32_t {};

  // speedscope takes each entry for a function of its own, so those that look alike share one.
  void write_frames() {
    Dictionary<EntryId, Function> entries;
    for (const Frame& frame : profile_.frames) {
      Function function = profile_.functions[frame.function];
      function.module = {};
      entry_of_.add(index_of(entries.intern(function)));
    }
    json_.key("shared").begin_object().key("frames").begin_array();
    for (const Function& entry : entries) {
      json_.begin_object().key("name").string(profile_.strings[entry.name]);
      if (entry.file != StringId{}) json_.key("file").string(profile_.strings[entry.file]);
      if (entry.first_line != 0) json_.key("line").integer(entry.first_line);
      drain(json_.end_object(), context_.output);
    }
    json_.end_array().end_object();
  }

  void begin_profile(std::string_view type, TrackId track, Weight start, Weight end) {
    has_profile_ = true;
    const std::string name = profile_name(describe(profile_, track));
    json_.begin_object().key("type").string(type);
    json_.key("name").string(name.empty() ? provenance_.title(context_) : name);
    json_.key("unit").string(unit_name(provenance_.unit));
    json_.key("startValue").literal(start.to_string()).key("endValue").literal(end.to_string());
  }

  void write_evented_profiles() {
    // A timeline also has the spans of other metrics, which would add to the total here.
    std::set<TrackId> weighed;
    for (const SampleTable& table : profile_.tables) {
      if (table.column(context_.metric) == nullptr) continue;
      weighed.insert(table.tracks.begin(), table.tracks.end());
    }
    for (const Lane& lane : make_timeline(profile_, context_.metric).lanes) {
      if (!lane.spans.empty() && weighed.contains(lane.track)) write_events(lane);
    }
  }

  void write_events(const Lane& lane) {
    const auto shifted = [&](Nanoseconds time) { return Weight(time) - provenance_.origin; };
    const auto write_event = [&](std::string_view type, FrameId frame, Nanoseconds time) {
      json_.begin_object().key("type").string(type).key("frame").integer(entry_of_[frame]);
      drain(json_.key("at").literal(shifted(time).to_string()).end_object(), context_.output);
    };
    // speedscope counts from each profile's start, so a common one keeps the threads in step.
    const Nanoseconds start = profile_.time_range.value_or(TimeRange{}).first;
    const Nanoseconds end = std::ranges::max(lane.spans, {}, &TimelineSpan::end).end;
    begin_profile("evented", lane.track, shifted(start), shifted(end));
    json_.key("events").begin_array();
    lane.for_each_edge([&](const TimelineSpan& span) { write_event("O", span.frame, span.start); },
                       [&](const TimelineSpan& span) { write_event("C", span.frame, span.end); });
    json_.end_array().end_object();
  }

  // speedscope refuses negative weights; summing first loses only what stays negative.
  void write_sampled_profiles() {
    if (!provenance_.is_timed) context_.lost.add(Detail::times);
    const MetricId metric = context_.metric;
    const bool keeps_order = is_timed(profile_, metric) &&
                             !any_weight(profile_, metric, std::mem_fn(&Weight::is_negative));
    SampleSeries series = keeps_order ? series_in_time_order(profile_, metric)
                                      : series_heaviest_first(profile_, metric);
    for (auto& [track, samples] : series) {
      const auto is_negative = [](const SeriesSample& one) { return one.weight.is_negative(); };
      if (std::erase_if(samples, is_negative) > 0) context_.lost.add(Detail::negative_weights);
      if (!samples.empty()) write_samples(track, samples);
    }
  }

  void write_steps(const std::vector<SeriesSample>& samples) {
    json_.key(kStepsKey).begin_array();
    for (size_t i = 1; i < samples.size(); ++i) {
      const Weight step = Weight(samples[i].time) - Weight(samples[i - 1].time);
      drain(json_.literal(step.to_string()), context_.output);
    }
    json_.end_array();
  }

  void write_samples(TrackId track, const std::vector<SeriesSample>& samples) {
    Weight total;
    for (const SeriesSample& sample : samples) total += sample.weight;
    const bool is_timed = provenance_.is_timed && !samples.empty();
    const Weight start = is_timed ? Weight(samples.front().time) - provenance_.origin : Weight();
    begin_profile("sampled", track, start, start + total);
    if (is_timed) write_steps(samples);
    // The weights come first, so that a file that is cut off still has whole samples.
    json_.key("weights").begin_array();
    for (const SeriesSample& sample : samples) {
      drain(json_.literal(sample.weight.to_string()), context_.output);
    }
    json_.end_array().key("samples").begin_array();
    std::vector<FrameId> frames;
    for (const SeriesSample& sample : samples) {
      profile_.stacks.copy_frames(sample.stack, frames);
      json_.begin_array();
      for (const FrameId frame : frames) json_.integer(entry_of_[frame]);
      drain(json_.end_array(), context_.output);
    }
    json_.end_array().end_object();
  }

  WriteContext& context_;
  const Profile& profile_;
  Provenance provenance_;
  JsonWriter json_;
  IdVector<FrameId, uint32_t> entry_of_;
  bool has_profile_ = false;
};

}  // namespace

const Writer kWriter{.carries = {Detail::times, Detail::threads, Detail::files, Detail::fractions},
                     .carries_spans = true,
                     .takes = kStackSettings + Settings{Setting::title},
                     .most_viewable_bytes = kLongestBrowserString,
                     .write = [](WriteContext& context) { FileWriter(context).write(); }};

}  // namespace flamekit::speedscope
