#include "formats/interchange/speedscope/reader.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/interchange/speedscope/profile_name.h"
#include "formats/reader.h"
#include "formats/shared/json/json_provenance.h"
#include "formats/shared/spans/trace_events.h"

namespace flamekit::speedscope {
namespace {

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

struct FrameEvent {
  bool opens = false;
  FrameId frame{};
  JsonValue at;
};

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

  void finish() { spans_.finish(); }

 private:
  void read_frames(JsonValue frames, bool gives_current_lines) {
    frames.for_each([&](JsonValue value) {
      const JsonObject frame(value);
      frame.check_whole();
      const std::string name = frame["name"].text();
      const std::string file = frame["file"].text();
      FrameInfo info{.name = name.empty() ? kUnknownName : name, .file = file};
      (gives_current_lines ? info.line : info.first_line) = frame["line"].natural<uint32_t>();
      frames_.push_back(context_.profile.frame(info));
    });
  }

  void read_profile(const JsonObject& profile) {
    Scale scale = scale_of(profile.required("unit"), context_.options.unit);
    if (provenance_) {
      scale = {provenance_->metric, provenance_->unit, 0, scale.is_timed && provenance_->is_timed};
    }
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

  // Each sample starts where the one before ends.
  void read_samples(const JsonObject& profile, const Scale& scale, TrackId track) {
    const TableId table = table_for(scale);
    const JsonValue start = profile["startValue"];
    Weight now = start ? amount_in(scale, start) : Weight();
    JsonReader weights = profile.required("weights").reader();
    weights.expect('[', "an array");
    profile.required("samples").for_each([&](JsonValue frames) {
      if (weights.take(']')) frames.fail("there are fewer weights than samples");
      const Weight weight = amount_in(scale, JsonValue(weights));
      weights.skip();
      const Nanoseconds time = scale.is_timed ? now.to_integer().value_or(kNoTime) : kNoTime;
      profile_.add(table, {stack_of(frames), track, time}, weight);
      now += weight.magnitude();
      weights.take(',');
    });
    if (!weights.take(']')) weights.fail("there are more weights than samples");
  }

  StackId stack_of(JsonValue frames) {
    StackId stack = kEmptyStack;
    frames.for_each([&](JsonValue index) { stack = profile_.stack(stack, frame_at(index)); });
    return stack;
  }

  FrameId frame_at(JsonValue index) const { return frames_[index.index(frames_.size(), "frame")]; }

  FrameEvent read_event(JsonReader& json) const {
    FrameEvent event{.at = JsonValue(json.offset())};
    JsonValue frame = event.at;
    std::string type;
    json.object([&](std::string_view key) {
      if (key == "at") event.at = JsonValue(json);
      if (key == "frame") frame = JsonValue(json);
      if (key == "type") type = json.string();
    });
    if (type != "O" && type != "C") frame.fail("an event neither opens nor closes a frame");
    event.opens = type == "O";
    event.frame = frame_at(frame);
    return event;
  }

  // Calls `on_event(event, stack, elapsed)` with what was open since the event before.
  template <class OnEvent>
  void for_each_event(JsonValue events, const Scale& scale, OnEvent on_event) {
    const StackTable& stacks = profile_.profile().stacks;
    StackId open = kEmptyStack;
    std::optional<Weight> before;
    JsonReader json = events.reader();
    json.array([&] {
      const FrameEvent event = read_event(json);
      const Weight now = amount_in(scale, event.at);
      if (now < before.value_or(now)) event.at.fail("events are out of order");
      if (!event.opens && stacks.frame(open) != event.frame) {
        event.at.fail("an event closes a frame that is not the innermost");
      }
      on_event(event, open, now - before.value_or(now));
      open = event.opens ? profile_.stack(open, event.frame) : stacks.parent(open);
      before = now;
    });
  }

  void read_spans(JsonValue events, const Scale& scale, TrackId track) {
    spans_.weigh_as(scale.metric, scale.unit);
    const Weight origin = provenance_ ? provenance_->origin : Weight();
    for_each_event(events, scale, [&](const FrameEvent& event, StackId, Weight) {
      const Nanoseconds time = event.at.time(scale.shift, origin);
      event.opens ? spans_.begin(track, time, event.frame) : spans_.end(track, time);
    });
  }

  // Events along an axis that is not time.
  void read_stretches(JsonValue events, const Scale& scale, TrackId track) {
    const TableId table = table_for(scale);
    for_each_event(events, scale, [&](const FrameEvent&, StackId open, Weight elapsed) {
      if (open != kEmptyStack && !elapsed.is_zero()) profile_.add(table, {open, track}, elapsed);
    });
  }

  ReadContext& context_;
  ProfileBuilder& profile_;
  TraceEvents spans_;
  std::string title_;
  std::optional<Provenance> provenance_;
  std::vector<FrameId> frames_;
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
  const std::string text = context.input.read_all();
  FileReader reader(context);
  context.salvage([&] { reader.read(JsonObject(text)); });
  reader.finish();
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::speedscope
