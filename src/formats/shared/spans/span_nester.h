// Matches and nests the span events of one track.
//
// Events are sorted stably by time. Of two spans that start together, the longer is the parent. An
// end with nothing open is skipped. A span that never ends is closed at the track's last event, and
// tagged `unfinished`. A span that outlasts the one in which it starts is split at that one's end,
// so every moment that some span covers is counted, and counted once.
#pragma once

#include <functional>

#include "formats/shared/spans/edge_log.h"
#include "model/builder.h"
#include "model/diagnostics.h"

namespace flamekit {

inline constexpr Reason kStrayEnd{Severity::skipped, "stray-end",
                                  "skipped the end of a span that is not open",
                                  "it may have begun before the recording did"};
inline constexpr Reason kNegativeSpan{
    Severity::warning, "negative-span", "a span ends before it starts, and counts as no time",
    "time spans with a monotonic clock, and keep their lengths from overflowing"};

// A begin, an end, or a whole span.
struct SpanEvent {
  static constexpr Nanoseconds kOpen = kNoTime;
  static constexpr Nanoseconds kNever = INT64_MAX;  // the end of a whole span that is unfinished

  Nanoseconds time;
  Nanoseconds end;  // `kOpen` for a begin
  FrameId frame;    // `kNo` for an end
  TagSetId tags;

  bool is_end() const { return frame == kNo<FrameId>; }
};

using SpanEvents = LargeVector<SpanEvent>;

struct NestedSpan {
  Nanoseconds start;
  Nanoseconds end;
  StackId stack;
  TagSetId tags;
  Weight time_in_children;

  Weight self_time() const { return Weight(end) - Weight(start) - time_in_children; }
};

// Sorts the events, and leaves only whole spans.
void pair_ends(SpanEvents& events, ProfileBuilder& profile, Diagnostics& diagnostics);

// If the profile needs its timeline, each span is emitted before those inside it.
void nest_spans(SpanEvents events, ProfileBuilder& profile, Diagnostics& diagnostics,
                const std::function<void(const NestedSpan&)>& emit);

// The same where totals suffice, for a track without whole spans. `late` are the begins and
// ends that came out of order, and so are not in `log`.
void nest_edges(const EdgeLog& log, SpanEvents late, ProfileBuilder& profile,
                Diagnostics& diagnostics, const std::function<void(const NestedSpan&)>& emit);

}  // namespace flamekit
