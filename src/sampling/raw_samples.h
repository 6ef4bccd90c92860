// The samples of a recording before anything has a symbol: their stacks are made of locations.
#pragma once

#include <array>
#include <span>

#include "model/expand_frames.h"
#include "sampling/borrowed_stacks.h"
#include "sampling/options.h"
#include "sampling/sample_batches.h"

namespace flamekit::sampling {

inline constexpr std::string_view kWallMetric = "wall";

class RawSamples {
 public:
  RawSamples(Needs needs, unsigned threads);

  void add(const LocatedSample& sample, std::span<const FrameId> leaf_first) {
    batches_.add(sample, leaf_first);
  }

  StackId stack(std::span<const FrameId> leaf_first, TrackId track);
  void add_time(const Sample& sample, Nanoseconds duration, bool is_on_cpu);

  // The events keep their order, so the first that has samples is the default.
  void move_to(ProfileBuilder& profile, const Options& options,
               const IdVector<EventId, std::string>& event_names, const FrameExpansions& frames,
               BorrowedStacks& borrowed) &&;

 private:
  class RowExpander;

  StackId intern(std::span<const FrameId> leaf_first, TrackId track);
  void store(const LocatedSample& sample, std::span<const FrameId> leaf_first);
  void copy_times(const Profile& raw, ProfileBuilder& profile, RowExpander& rows) const;

  ProfileBuilder raw_;  // its tracks are those of the final profile
  std::vector<TableId> event_tables_;
  TableId on_cpu_table_;
  TableId off_cpu_table_;

  // A thread's last stack, root first; its next one mostly starts the same. Threads share these.
  using Path = std::vector<std::pair<FrameId, StackId>>;
  std::array<Path, 64> last_paths_;

  SampleBatches batches_;  // must be drained before anything above is used
};

}  // namespace flamekit::sampling
