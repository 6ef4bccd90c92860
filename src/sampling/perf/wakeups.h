// Tells the wall clock who has woken whom, from the samples of the scheduler's tracepoints.
#pragma once

#include "sampling/perf/records.h"
#include "sampling/session.h"

namespace flamekit::sampling {

class Wakeups {
 public:
  explicit Wakeups(Session& session) : session_(session) {}

  // For any sample of a tracepoint. Its fields name threads by their ids outside all containers.
  void learn_id(int32_t tid, ByteReader fields);

  // Nothing unless the wall clock follows that thread.
  std::optional<int32_t> woken_in(const Event& event, ByteReader fields) const;

  // Some kernels also tell of wakers that are not recorded. Their locations are only the kernel's.
  void add(int32_t woken, TaskIds waker, std::span<const FrameId> leaf_first);

 private:
  Session& session_;
  HashMap<int32_t, int32_t> inner_ids_;
  HashMap<TrackId, StackId> roots_;
  std::vector<FrameId> locations_;
};

}  // namespace flamekit::sampling
