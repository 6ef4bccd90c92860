// Any profile as nested spans on lanes, which is all that a trace format can hold.
//
// Recorded spans stay as they are. Timed samples become spans, unless those would be too many.
// Anything else is laid out heaviest first, with one unit of weight as one nanosecond.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace flamekit {

struct TimelineSpan {
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  FrameId frame{};
  TagSetId tags = kNoTags;
  uint32_t depth = 0;
};

struct TimelineSample {
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  StackId stack{};
};

struct TimelineInstant {
  Nanoseconds time = 0;
  FrameId frame{};
  TagSetId tags = kNoTags;
};

// A track, or a part of one whose spans would overlap the rest, as after merging two traces, or
// where the kernel's idle task ran on several CPUs.
struct Lane {
  TrackId track{};

  // The track's own where it has them, and otherwise made up. No two lanes share both.
  int64_t pid = 0;
  int64_t tid = 0;

  std::vector<TimelineSpan> spans;        // each before those inside it
  std::vector<TimelineSample> samples;    // that have not become spans; in time order
  std::vector<TimelineInstant> instants;  // in time order

  // Calls `begin(span)` and `end(span)` in time order, properly nested.
  template <class Begin, class End>
  void for_each_edge(Begin begin, End end) const {
    std::vector<const TimelineSpan*> open;
    for (const TimelineSpan& span : spans) {
      for (; open.size() > span.depth; open.pop_back()) end(*open.back());
      begin(span);
      open.push_back(&span);
    }
    for (; !open.empty(); open.pop_back()) end(*open.back());
  }
};

struct Timeline {
  enum class Source : uint8_t {
    spans,
    timed_weights,  // each sample lasts for its weight
    timed_counts,   // each sample lasts for the interval between samples; its weight is lost
    synthetic,
  };

  Source source = Source::spans;
  std::vector<Lane> lanes;                 // every track with an event, counter or flow has one
  IdVector<TrackId, uint32_t> first_lane;  // of each such track
  std::vector<MetricId> metrics;           // those that the lanes show
  Details lost;
};

// Shows `metric`, and with it all instants unless the timeline is synthetic. If it is a metric of
// spans, all spans are shown. The profile must have its timeline and no empty stack.
Timeline make_timeline(const Profile& profile, MetricId metric,
                       size_t most_spans_of_samples = SIZE_MAX);

// True if every row that weighs in `metric` has a time.
bool is_timed(const Profile& profile, MetricId metric);

}  // namespace flamekit
