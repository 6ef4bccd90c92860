// The samples of a recording before anything has a symbol: their stacks are made of locations.
#pragma once

#include <array>
#include <span>

#include "model/builder.h"
#include "sampling/options.h"
#include "sampling/sample_batches.h"

namespace flamekit::sampling {

using EventNames = IdVector<EventId, std::string>;

// Some samples, with their own table of stacks. Their frames are the session's locations, and
// their tracks those of its profile. After the three tables below comes one for each
// event, with periods and counts.
using RawRows = Profile;

inline constexpr TableId kTimeTable{0};     // stretches of threads' time; see WaitMarks
inline constexpr TableId kHeapTable{1};     // `HeapWeights`
inline constexpr TableId kMappingTable{2};  // `kMappingMetrics`
inline TableId table_of(EventId event) { return id_at<TableId>(index_of(event) + size_t{3}); }

// The bytes and the objects that are allocated, live and in the peak, and the samples behind them.
using HeapWeights = std::array<Weight, 7>;

// What there has been since the start, which decides a profile's metrics.
struct RawKinds {
  struct Event {
    bool has_samples = false;
    bool has_periods = false;
  };

  IdVector<EventId, Event> events;
  bool has_durations = false;
  HeapMode heap = HeapMode::none;
};

class RawSamples {
 public:
  RawSamples(Needs needs, unsigned threads);

  void add(const LocatedSample& sample, std::span<const FrameId> leaf_first) {
    ++added_;
    batches_.add(sample, leaf_first);
  }

  // For the two functions after these. A stack stays valid to the end.
  StackId stack(std::span<const FrameId> leaf_first, TrackId track);
  StackId stack(StackId parent, FrameId location) { return kept_.intern(parent, location); }
  StackId stack(StackId lower, StackId upper);

  // A row counts at its start, so a long stretch becomes several, for a range of time to find it.
  void add_time(const Sample& sample, Nanoseconds duration);
  void add_row(TableId table, Sample sample, std::span<const Weight> weights);

  // A heap has its metrics even if nothing is allocated.
  void expect(HeapMode heap) { kinds_.heap = heap; }

  // Both are about what was added since the last `take`.
  size_t size() const { return added_; }
  RawRows take();

  // As of the last `take`.
  const RawKinds& kinds() const { return kinds_; }

 private:
  // A thread's last stack, root first; its next one mostly starts the same. Threads share these.
  using LastPaths = std::array<std::vector<std::pair<FrameId, StackId>>, 64>;

  // What `take` starts afresh.
  struct Rows {
    explicit Rows(Needs needs);

    ProfileBuilder builder;
    LastPaths last_paths;
    HashMap<StackId, StackId> copies_of_kept;
  };

  template <class Intern>
  static StackId intern(std::span<const FrameId> leaf_first, TrackId track, LastPaths& last_paths,
                        Intern child_of);
  void store(const LocatedSample& sample, std::span<const FrameId> leaf_first);

  Needs needs_;
  std::optional<Rows> rows_;
  size_t added_ = 0;
  RawKinds kinds_;
  TrackId last_track_{};

  StackTable kept_;  // of `stack`
  LastPaths last_kept_paths_;
  HashMap<std::tuple<StackId, StackId>, StackId> joined_;

  SampleBatches batches_;  // must be drained before `rows_` or `kinds_` is used
};

}  // namespace flamekit::sampling
