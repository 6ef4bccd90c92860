// What eio-trace's spans mean beyond the format. Each fiber, and each domain, is a thread.
#pragma once

#include <map>

#include "base/module_kind.h"
#include "formats/shared/spans/trace_events.h"

namespace flamekit::fxt {

inline constexpr std::string_view kEioCategory = "eio";

// The span of a cancellation context, such as a switch. Its first argument is its id.
inline constexpr std::string_view kEioContext = "cc";

// A domain that sleeps waits just as a fiber does, and a fiber need not say what it waits for.
inline FrameId frame_with_eio_waits(TraceEvents& events, std::string_view name,
                                    std::string_view category) {
  if (category == kEioCategory && name == "suspend-domain") category = kWaitCategory;
  if (category == kWaitCategory && name.empty()) name = "suspend";
  return events.frame(name, category);
}

// A context gets its label from a record that follows its begin. So the begin is held back until
// then, or until its fiber's next span event.
class EioContexts {
 public:
  struct Begin {
    uint64_t id;
    Nanoseconds time;
    FrameId frame;
    TagSetId tags;
  };

  explicit EioContexts(TraceEvents& events) : events_(events) {}

  void hold(TrackId track, const Begin& begin) {
    release(track);
    held_.emplace(track, begin);
  }

  // Returns false if the track holds no context of that id.
  bool label(TrackId track, uint64_t id, std::string_view label) {
    const auto held = held_.find(track);
    if (held == held_.end() || held->second.id != id) return false;
    held->second.frame =
        events_.frame(std::string(kEioContext).append(" ").append(label), kEioCategory);
    return true;
  }

  void release(TrackId track) {
    if (held_.empty()) return;
    if (const auto held = held_.extract(track)) {
      events_.begin(track, held.mapped().time, held.mapped().frame, held.mapped().tags);
    }
  }

  void release_all() {
    while (!held_.empty()) release(held_.begin()->first);
  }

 private:
  TraceEvents& events_;
  std::map<TrackId, Begin> held_;
};

}  // namespace flamekit::fxt
