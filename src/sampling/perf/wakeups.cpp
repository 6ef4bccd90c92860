#include "sampling/perf/wakeups.h"

#include <algorithm>

namespace flamekit::sampling {

void Wakeups::learn_id(int32_t tid, ByteReader fields) {
  fields.bytes(4);
  const auto outer = fields.read<int32_t>();
  if (outer != tid && tid > 0) inner_ids_[outer] = tid;
}

std::optional<int32_t> Wakeups::woken_in(const Event& event, ByteReader fields) const {
  fields.bytes(event.woken_offset);
  auto tid = fields.read<int32_t>();
  if (!inner_ids_.empty()) {
    const auto inner = inner_ids_.find(tid);
    tid = inner != inner_ids_.end() ? inner->second : -1;
  }
  return session_.wall_clock().follows(tid) ? std::optional(tid) : std::nullopt;
}

void Wakeups::add(int32_t woken, TaskIds waker, std::span<const FrameId> leaf_first) {
  RawSamples& samples = session_.samples();
  Tasks& tasks = session_.tasks();
  const TrackId track = tasks.knows(waker) ? tasks.track_of(waker) : TrackId{};
  const auto [root, is_new] = roots_.try_emplace(track);
  if (is_new) {
    const std::string name = track != TrackId{} ? tasks.name_of(waker.tid) : "[another process]";
    root.value() = samples.stack(samples.stack(kEmptyStack, session_.wait_marks().woken_by(track)),
                                 session_.locate_named("", {name}));
  }
  // Trouble with this stack is none with the waiter's.
  locations_.assign(leaf_first.begin(), leaf_first.end());
  std::erase_if(locations_, [this](FrameId location) { return session_.marks_breakage(location); });
  session_.wall_clock().wake(woken, samples.stack(root->second, samples.stack(locations_, track)));
}

}  // namespace flamekit::sampling
