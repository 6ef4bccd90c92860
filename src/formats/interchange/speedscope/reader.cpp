#include "formats/interchange/speedscope/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/module_kind.h"
#include "base/text.h"
#include "formats/interchange/speedscope/open_frames.h"
#include "formats/interchange/speedscope/profile_name.h"
#include "formats/interchange/speedscope/steps.h"
#include "formats/reader.h"
#include "formats/shared/json/json_provenance.h"
#include "formats/shared/spans/trace_events.h"

namespace flamekit::speedscope {
namespace {

constexpr Reason kCloseOrder{Severity::note, "close-order",
                             "a frame closes before those inside it, which go on without it", ""};
constexpr Reason kEventOrder{
    Severity::warning, "event-order",
    "an event is earlier than the one before, and was taken for simultaneous",
    "record with a monotonic clock"};

// What a profile's numbers measure.
struct Scale {
  std::string metric;
  std::string unit;
  int shift = 0;  // the power of ten that gives the unit
  bool is_timed = false;
};

Scale scale_of(JsonValue unit, std::string_view unit_if_none) {
  constexpr std::pair<std::string_view, int> kTimeUnits[] = {
      {"nanoseconds", 0}, {"microseconds", 3}, {"milliseconds", 6}, {"seconds", 9}};
  std::string name = unit.text();
  for (const auto& [time_unit, shift] : kTimeUnits) {
    if (name == time_unit) return {"time", std::string(units::kNanoseconds), shift, true};
  }
  if (name == "none") name = unit_if_none.empty() ? units::kCount : unit_if_none;
  if (const std::optional<int> shift = nanosecond_shift(name)) {
    return {"time", std::string(units::kNanoseconds), *shift, false};
  }
  return {name, name};
}

// Digits past the nanosecond, in a coarser unit, are only the noise of a double.
Weight amount_in(const Scale& scale, JsonValue number) {
  const Weight amount = number.decimal(scale.shift);
  return scale.shift > 0 ? amount.rounded() : amount;
}

// Some exporters put a profile's start in quotes.
Weight start_of(const JsonObject& profile, const Scale& scale) {
  const JsonValue start = profile["startValue"];
  if (start.is(JsonType::number)) return amount_in(scale, start);
  if (!start.is(JsonType::string)) return {};
  return Weight::parse(start.text(), scale.shift).value_or(Weight()).rounded();
}

struct FrameEvent {
  JsonValue type;
  JsonValue frame;
  JsonValue at;
};

FrameEvent parse_event(JsonReader json) {
  const JsonValue missing(json.offset());
  FrameEvent event{missing, missing, missing};
  if (json.type() != JsonType::object) return event;
  json.object([&](std::string_view key) {
    if (key == "at") event.at = JsonValue(json);
    if (key == "frame") event.frame = JsonValue(json);
    if (key == "type") event.type = JsonValue(json);
  });
  return event;
}

bool has_weight(const Profile& profile, MetricId metric) {
  return std::any_of(profile.tables.begin(), profile.tables.end(), [&](const SampleTable& table) {
    const auto* weights = table.column(metric);
    return weights != nullptr && !std::ranges::all_of(*weights, &Weight::is_zero);
  });
}

class FileReader {
 public:
  explicit FileReader(ReadContext& context)
      : context_(context), profile_(context.profile), spans_(context) {}

  void read(const JsonObject& file) {
    title_ = file["name"].text();
    provenance_ = Provenance::read(file);
    // Other programs give the line where a function starts.
    const bool gives_current_lines = starts_with_any(file["exporter"].text(), {"py-spy", "rbspy"});
    read_frames(JsonObject(file.required("shared")).required("frames"), gives_current_lines);
    file.required("profiles").for_each([&](JsonValue value) {
      const JsonObject profile(value);
      if (profile.is_whole()) {
        context_.salvage([&] { read_profile(profile); });
      } else {
        read_profile(profile);
        profile.check_whole();
      }
    });
    file.check_whole();
  }

  // The default is the first metric that has any weight.
  void finish() {
    spans_.finish();
    for (const std::string& name : metric_order_) {
      const std::optional<MetricId> metric = profile_.profile().find_metric(name);
      if (metric && has_weight(profile_.profile(), *metric))
        return profile_.set_default_metric(*metric);
    }
  }

 private:
  // A fault in one frame, sample or event spares the others, but a cut ends them all.
  template <class Read>
  void read_one(Read read) {
    try {
      read();
    } catch (const Damage& damage) {
      if (damage.is_cut_off()) throw;
      context_.diagnostics.report(kDamaged, Place::byte(damage.offset()), damage.what());
    }
  }

  FrameId unknown_frame() { return profile_.frame({.name = kUnknownName}); }

  void read_frames(JsonValue frames, bool gives_current_lines) {
    frames.for_each([&](JsonValue value) {
      std::optional<FrameId> id;
      read_one([&] {
        const JsonObject frame(value);
        frame.check_whole();
        const std::string name = frame["name"].text();
        const std::string file = frame["file"].text();
        FrameInfo info{.name = name.empty() ? kUnknownName : name, .file = file};
        if (gives_current_lines && is_script_file(file)) info.module = file;
        if (const JsonValue line = frame["line"]; line.is(JsonType::number)) {
          (gives_current_lines ? info.line : info.first_line) = line.natural<uint32_t>();
        }
        id = profile_.frame(info);
      });
      frames_.push_back(id ? *id : unknown_frame());
    });
  }

  void read_profile(const JsonObject& profile) {
    Scale scale = scale_of(profile.required("unit"), context_.options.unit);
    if (provenance_) {
      scale = {provenance_->metric, provenance_->unit, 0, scale.is_timed && provenance_->is_timed};
    }
    if (std::ranges::count(metric_order_, scale.metric) == 0) metric_order_.push_back(scale.metric);
    const JsonValue type = profile.required("type");
    const TrackId track = add_track(profile["name"].text());
    if (type.text() == "sampled") {
      read_samples(profile, scale, track);
    } else if (type.text() != "evented") {
      type.fail("a profile is neither sampled nor evented");
    } else if (scale.is_timed) {
      read_spans(profile.required("events"), scale, track);
    } else {
      read_stretches(profile.required("events"), scale, track);
    }
  }

  // Profiles of one name run side by side, so each needs a track of its own.
  TrackId add_track(const std::string& name) {
    ThreadInfo thread = name == title_ ? ThreadInfo{} : parse_profile_name(name);
    const TrackId first = profile_.thread(thread);
    const int uses = ++track_uses_[first];
    if (uses == 1) return first;
    const std::string numbered = fmt::format("{} #{}", thread.name, uses);
    thread.name = trim_left(numbered);
    return profile_.thread(thread);
  }

  TableId table_for(const Scale& scale) {
    return profile_.table({profile_.metric(scale.metric, scale.unit)});
  }

  // Each sample starts where the one before ends, unless flamekit has noted when it does.
  void read_samples(const JsonObject& profile, const Scale& scale, TrackId track) {
    const TableId table = table_for(scale);
    Weight now = start_of(profile, scale) + (provenance_ ? provenance_->origin : Weight());
    JsonElements weights(profile.required("weights"));
    JsonElements steps(profile[kStepsKey]);
    profile.required("samples").for_each([&](JsonValue frames) {
      const std::optional<JsonValue> amount = weights.next();
      if (!amount) frames.fail("there are fewer weights than samples");
      const std::optional<JsonValue> step = steps.next();
      read_one([&] {
        const Weight weight = amount_in(scale, *amount);
        const Nanoseconds time = scale.is_timed ? now.to_integer().value_or(kNoTime) : kNoTime;
        profile_.add(table, {stack_of(frames), track, time}, weight);
        now += step ? Weight(step->time(0)) : weight.magnitude();
      });
    });
    if (const auto extra = weights.next()) extra->fail("there are more weights than samples");
  }

  StackId stack_of(JsonValue frames) {
    if (const std::optional<StackId> plain = plain_stack(frames.reader().rest())) return *plain;
    StackId stack = kEmptyStack;
    frames.for_each([&](JsonValue index) { stack = profile_.stack(stack, frame_at(index)); });
    return stack;
  }

  // Most of a file is lists such as `[1,22,333]`, which one pass over their bytes reads.
  std::optional<StackId> plain_stack(std::string_view text) {
    if (!take_prefix(text, "[")) return std::nullopt;
    StackId stack = kEmptyStack;
    std::optional<size_t> index;
    for (const char c : text) {
      if (is_digit(c)) {
        index = index.value_or(0) * 10 + static_cast<size_t>(c - '0');
        if (*index >= frames_.size()) break;
      } else if (index && (c == ',' || c == ']')) {
        stack = profile_.stack(stack, frames_[*index]);
        if (c == ']') return stack;
        index.reset();
      } else if (index || c != ' ') {
        break;
      }
    }
    return std::nullopt;
  }

  // A frame that the file lacks is unknown, and keeps its weight.
  FrameId frame_at(JsonValue index) {
    std::optional<FrameId> frame;
    read_one([&] { frame = frames_[index.index(frames_.size(), "frame")]; });
    return frame ? *frame : unknown_frame();
  }

  void close(OpenFrames& open, JsonValue frame) {
    const std::optional<size_t> inside = open.close(frame_at(frame));
    if (inside == 0U) return;
    context_.diagnostics.report(inside ? kCloseOrder : kStrayEnd, Place::byte(frame.offset()));
  }

  // Calls `advance(at, elapsed)` for the first event, and for each that is later than the last.
  template <class Advance>
  void read_events(JsonValue events, const Scale& scale, OpenFrames& open, Advance advance) {
    std::optional<Weight> now;
    events.for_each([&](JsonValue element) {
      const FrameEvent event = parse_event(element.whole().reader());
      read_one([&] {
        const std::string type = event.type.text();
        if (type != "O" && type != "C")
          event.type.fail("an event neither opens nor closes a frame");
        // An event without a usable time still has to open or close its frame.
        read_one([&] {
          const Weight at = amount_in(scale, event.at);
          if (now && at < *now)
            context_.diagnostics.report(kEventOrder, Place::byte(event.at.offset()));
          if (now && at <= *now) return;
          open.resume();
          advance(event.at, at - now.value_or(at));
          now = at;
        });
        if (!now) return;
        type == "O" ? open.open(frame_at(event.frame)) : close(open, event.frame);
      });
    });
  }

  void read_spans(JsonValue events, const Scale& scale, TrackId track) {
    spans_.weigh_as(scale.metric, scale.unit);
    const Weight origin = provenance_ ? provenance_->origin : Weight();
    Nanoseconds time = 0;
    OpenFrames open([&](FrameId frame) { spans_.begin(track, time, frame); },
                    [&] { spans_.end(track, time); });
    read_events(events, scale, open,
                [&](JsonValue at, Weight) { time = at.time(scale.shift, origin); });
  }

  // Events along an axis that is not time.
  void read_stretches(JsonValue events, const Scale& scale, TrackId track) {
    const TableId table = table_for(scale);
    StackId stack = kEmptyStack;
    OpenFrames open([&](FrameId frame) { stack = profile_.stack(stack, frame); },
                    [&] { stack = profile_.profile().stacks.parent(stack); });
    read_events(events, scale, open, [&](JsonValue, Weight elapsed) {
      if (stack != kEmptyStack) profile_.add(table, {stack, track}, elapsed);
    });
  }

  ReadContext& context_;
  ProfileBuilder& profile_;
  TraceEvents spans_;
  std::string title_;
  std::optional<Provenance> provenance_;
  std::vector<FrameId> frames_;
  std::vector<std::string> metric_order_;
  HashMap<TrackId, int> track_uses_;
};

Confidence recognise(std::string_view head) {
  if (!starts_like_json(head)) return Confidence::none;
  const JsonObject file(head);
  const bool names_schema = file["$schema"] && contains(head, "speedscope.app");
  const JsonValue frames = JsonObject(file["shared"])["frames"];
  if (names_schema || frames) return Confidence::certain;
  // The frames may lie past the head.
  return file["profiles"] && (contains(head, "\"sampled\"") || contains(head, "\"evented\""))
             ? Confidence::plausible
             : Confidence::none;
}

void read(ReadContext& context) {
  JsonFile file(context.input, context.options.block_bytes);
  FileReader reader(context);
  context.salvage([&] { reader.read(JsonObject(file)); });
  reader.finish();
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::speedscope
