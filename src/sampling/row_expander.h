// From raw rows to those of a profile: each location becomes its frames, and each event its
// metrics.
#pragma once

#include "model/expand_frames.h"
#include "model/stored_rows.h"
#include "sampling/options.h"
#include "sampling/raw_samples.h"
#include "sampling/waits/marks.h"

namespace flamekit::sampling {

class RowExpander {
 public:
  // `tracks` has those of the raw rows, and `frames` are the target's.
  RowExpander(ProfileBuilder& target, const Profile& tracks, const WaitMarks& marks,
              FrameExpansions frames);

  // The events keep their order, so the first that has samples is the default, unless the
  // options prefer wall time.
  void add_metrics(const RawKinds& kinds, const EventNames& names, const Options& options);

  // Gives the target the stacks and tracks, and `visit` the rows.
  void expand(const RawRows& raw, const RowVisitor& visit) { expand(raw, visit, false); }

  // Gives the target the rows too, and the flows from wakers.
  void add(const RawRows& raw);

  // The raw tables that it comes from, each with its column.
  std::vector<std::pair<TableId, size_t>> sources_of_default_metric() const;

  const FrameExpansions& frames() const { return frames_; }

 private:
  struct Route {
    TableId table{};
    std::vector<size_t> raw_columns;  // for each of its metrics
  };

  void add_heap_metrics(HeapMode heap);
  void expand(const RawRows& raw, const RowVisitor& visit, bool adds_flows);
  void expand_times(const RawRows& raw, const RowVisitor& visit, bool adds_flows);
  StackId without_allocator(StackId stack) const;
  TrackId track(TrackId raw_track);

  ProfileBuilder& target_;
  const Profile& raw_tracks_;
  const WaitMarks& marks_;
  FrameExpansions frames_;
  TableId wakers_table_{};
  IdVector<TableId, Route> routes_;  // by raw table
  IdVector<TrackId, TrackId> tracks_;
};

}  // namespace flamekit::sampling
