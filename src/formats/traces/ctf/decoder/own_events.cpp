#include "formats/traces/ctf/decoder/own_events.h"

#include <algorithm>

#include "base/text.h"
#include "formats/traces/ctf/schema.h"

namespace flamekit::ctf {
namespace {

uint64_t number_in(const Field& field) { return field.bits().value_or(0); }

// The first of the kinds, if the number is none of them.
template <class Kind>
Kind kind_in(const Field& field, Kind last) {
  const uint64_t number = number_in(field);
  return number <= static_cast<uint64_t>(last) ? static_cast<Kind>(number) : Kind{};
}

}  // namespace

bool OwnEvents::read(const Event& event) {
  std::string_view name = event.name();
  const Nanoseconds time = event.time();
  if (!take_prefix(name, kOwnPrefix) || time == kNoTime) return false;
  switch (static_cast<OwnEvent>(std::ranges::find(kOwnEventNames, name) - kOwnEventNames)) {
    case OwnEvent::scale: events_.weigh_as(event["metric"].text(), event["unit"].text()); break;
    case OwnEvent::track: define_track(event); break;
    case OwnEvent::frame: define_frame(event); break;
    case OwnEvent::begin:
      events_.begin(track_of(event), time, frame_of(event), tags_of(event));
      break;
    case OwnEvent::end: events_.end(track_of(event), time); break;
    case OwnEvent::instant:
      events_.instant(track_of(event), time, frame_of(event), tags_of(event));
      break;
    case OwnEvent::counter: return read_counter(event);
    default: return false;
  }
  return true;
}

void OwnEvents::define_track(const Event& event) {
  tracks_[{event.pid(), event.tid()}] = profile_.thread(
      {.name = event["name"].text(),
       .process_name = event["process_name"].text(),
       .pid = event.pid(),
       .tid = event.tid(),
       .kind = number_in(event["is_async"]) != 0 ? TrackKind::async : TrackKind::thread});
}

void OwnEvents::define_frame(const Event& event) {
  frames_[number_in(event["frame"])] =
      profile_.frame({.name = event["name"].text(),
                      .module = event["module"].text(),
                      .file = event["file"].text(),
                      .first_line = static_cast<uint32_t>(number_in(event["first_line"])),
                      .line = static_cast<uint32_t>(number_in(event["line"])),
                      .address = number_in(event["address"]),
                      .build_id = event["build_id"].text(),
                      .mapping = {number_in(event["start"]), number_in(event["end"]),
                                  number_in(event["file_offset"])},
                      .kind = kind_in(event["kind"], FrameKind::group),
                      .inlined = number_in(event["is_inlined"]) != 0});
}

bool OwnEvents::read_counter(const Event& event) {
  const std::optional<Weight> value = Weight::parse(event["exact_value"].text());
  if (!value) return false;
  const CounterId counter = profile_.counter(
      {track_of(event), event["name"].text(), event["series"].text(), event["unit"].text()});
  profile_.add({counter, event.time(), *value});
  return true;
}

// A tool that trims a trace drops the definitions at its start, so both of these can do without.
TrackId OwnEvents::track_of(const Event& event) {
  const int64_t pid = event.pid();
  const int64_t tid = event.tid();
  const auto [entry, is_new] = tracks_.try_emplace({pid, tid});
  if (is_new) entry.value() = profile_.thread({.pid = pid, .tid = tid});
  return entry->second;
}

FrameId OwnEvents::frame_of(const Event& event) {
  const auto found = frames_.find(number_in(event["frame"]));
  return found != frames_.end() ? found->second : events_.frame(event["name"].text(), "");
}

TagSetId OwnEvents::tags_of(const Event& event) {
  const Field list = event["tags"];
  TagSetId tags = kNoTags;
  for (uint64_t i = 0; i < list.size(); ++i) {
    const Field tag = list.element(i);
    tags = profile_.tag(tags, {tag["name"].text(), tag["value"].text(),
                               kind_in(tag["kind"], TagKind::json), tag["unit"].text()});
  }
  return tags;
}

}  // namespace flamekit::ctf
