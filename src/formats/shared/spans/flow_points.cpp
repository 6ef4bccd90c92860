#include "formats/shared/spans/flow_points.h"

#include <algorithm>
#include <span>

namespace flamekit {
namespace {

struct HolderRow {
  Nanoseconds start;
  Nanoseconds end;
  StackId stack;
};

struct TrackRows {
  std::vector<FlowPoint*> points;
  std::vector<HolderRow> spans;  // each before those inside it
  std::vector<HolderRow> instants;
  const SampleTable* span_table = nullptr;
};

// Only the tracks that have points get their rows.
IdVector<TrackId, TrackRows> rows_by_track(const Profile& profile, FlowPoints& points) {
  IdVector<TrackId, TrackRows> tracks(profile.tracks.size());
  for (FlowPoint& point : points) {
    if (point.end.track != kNo<TrackId>) tracks[point.end.track].points.push_back(&point);
  }
  for (const SampleTable& table : profile.tables) {
    if (table.kind != RowKind::spans && table.kind != RowKind::instants) continue;
    for (size_t row = 0; row < table.size(); ++row) {
      TrackRows& track = tracks[table.tracks[row]];
      if (track.points.empty()) continue;
      const HolderRow holder{table.times[row], table.end_at(row), table.stacks[row]};
      if (table.kind == RowKind::instants) {
        track.instants.push_back(holder);
      } else if (track.spans.empty() || track.span_table == &table) {
        // A thread's second table has its summaries, which overlap its work.
        track.span_table = &table;
        track.spans.push_back(holder);
      }
    }
  }
  return tracks;
}

// Moves through one track's time, and knows at each moment what could hold a point.
class HolderSweep {
 public:
  HolderSweep(const StackTable& stacks, const LargeIdVector<StackId, uint32_t>& depths,
              const TrackRows& track)
      : stacks_(stacks), depths_(depths), later_spans_(track.spans), instants_(track.instants) {}

  // Points must come in time order.
  void bind(FlowPoint& point) {
    if (point.end.time != now_) advance_to(point.end.time);
    if (!point.goes_to_next_span) {
      point.end.stack = stack_of(point.likely_holder);
    } else if (!later_spans_.empty()) {
      point.end.stack = later_spans_.front().stack;
      point.end.time = later_spans_.front().start;
    }
  }

 private:
  struct Candidate {
    FlowHolder holder;
    StackId stack;

    auto key() const { return holder.key(); }
  };

  void advance_to(Nanoseconds time) {
    now_ = time;
    for (; !later_spans_.empty() && later_spans_.front().start < time;
         later_spans_ = later_spans_.subspan(1)) {
      while (!open_.empty() && open_.back().end <= later_spans_.front().start) open_.pop_back();
      open_.push_back(later_spans_.front());
    }
    while (!open_.empty() && open_.back().end < time) open_.pop_back();
    find_candidates();
  }

  // The innermost span that runs through this moment, and all that end, happen or start at it.
  // Each is likelier than those before.
  void find_candidates() {
    candidates_.clear();
    auto open =
        std::ranges::partition_point(open_, [&](const HolderRow& span) { return span.end > now_; });
    if (open != open_.begin()) --open;
    for (; open != open_.end(); ++open) add_candidate(*open, /*is_instant=*/false);
    for (const HolderRow& instant : starting_now(instants_)) {
      add_candidate(instant, /*is_instant=*/true);
    }
    for (const HolderRow& span : starting_now(later_spans_)) {
      add_candidate(span, /*is_instant=*/false);
    }
    innermost_ = candidates_.empty() ? kEmptyStack : candidates_.back().stack;
    std::ranges::sort(candidates_, {}, &Candidate::key);
  }

  std::span<const HolderRow> starting_now(std::span<const HolderRow> rows) const {
    return {std::ranges::lower_bound(rows, now_, {}, &HolderRow::start),
            std::ranges::upper_bound(rows, now_, {}, &HolderRow::start)};
  }

  void add_candidate(const HolderRow& row, bool is_instant) {
    const FlowHolder holder{stacks_.frame(row.stack), is_instant, row.start,
                            depths_[row.stack] - 1};
    candidates_.push_back({holder, row.stack});
  }

  // A reader may not have seen all the spans around a holder yet, so its depth is the least.
  StackId stack_of(const FlowHolder& likely) const {
    const auto found = std::ranges::lower_bound(candidates_, likely.key(), {}, &Candidate::key);
    if (found == candidates_.end()) return innermost_;
    FlowHolder holder = found->holder;
    holder.depth = likely.depth;
    return holder.key() == likely.key() ? found->stack : innermost_;
  }

  const StackTable& stacks_;
  const LargeIdVector<StackId, uint32_t>& depths_;
  std::span<const HolderRow> later_spans_;  // which start now or later
  std::span<const HolderRow> instants_;
  std::vector<HolderRow> open_;
  std::vector<Candidate> candidates_;
  StackId innermost_ = kEmptyStack;
  Nanoseconds now_ = kNoTime;
};

}  // namespace

void HolderTracker::note(Nanoseconds time, const FlowHolder& holder, bool was_end) {
  last_time_ = time;
  last_holder_ = holder;
  last_was_end_ = was_end;
}

void HolderTracker::begin(Nanoseconds time, FrameId frame) {
  open_.push_back({.frame = frame, .start = time, .depth = static_cast<uint32_t>(open_.size())});
  note(time, open_.back());
}

void HolderTracker::end(Nanoseconds time) {
  note(time, open_.empty() ? FlowHolder() : open_.back(), /*was_end=*/true);
  if (!open_.empty()) open_.pop_back();
}

void HolderTracker::complete(Nanoseconds start, FrameId frame) {
  has_whole_spans_ = true;
  note(start, {.frame = frame, .start = start});
}

void HolderTracker::instant(Nanoseconds time, FrameId frame) {
  note(time, {.frame = frame, .is_instant = true, .start = time});
}

FlowHolder HolderTracker::holder_at(Nanoseconds time) const {
  if (time == last_time_ && !last_was_end_) return last_holder_;
  const bool order_tells = time >= last_time_ && !has_whole_spans_ && !open_.empty();
  return order_tells ? open_.back() : FlowHolder();
}

void bind_flow_points(const Profile& profile, FlowPoints& points) {
  const LargeIdVector<StackId, uint32_t> depths = profile.stacks.depths();
  for (TrackRows& track : rows_by_track(profile, points)) {
    std::ranges::stable_sort(track.instants, {}, &HolderRow::start);
    std::ranges::sort(track.points, {}, [](const FlowPoint* point) { return point->end.time; });
    HolderSweep sweep(profile.stacks, depths, track);
    for (FlowPoint* point : track.points) sweep.bind(*point);
  }
}

}  // namespace flamekit
