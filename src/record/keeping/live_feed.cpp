#include "record/keeping/live_feed.h"

#include <utility>

namespace flamekit {

// A heap may have millions of open rows. Updates then slow down, and leave the sampler its time.
void LiveFeed::start_update(std::chrono::milliseconds now,
                            const std::function<sampling::RawRows()>& gather) {
  constexpr std::chrono::milliseconds kShortestPause(500);
  constexpr int kPauseForEachEffort = 20;
  const Clock::time_point start = Clock::now();
  watcher_.note_time_of_rows();
  open_ = gather();
  settled_ = std::exchange(waiting_, {});
  symbols_.look_up();
  const auto effort = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
  next_update_ = now + std::max(kShortestPause, kPauseForEachEffort * effort);
}

// One part at a time, so that the sampler is never held up for long.
void LiveFeed::send_if_named(const sampling::EventNames& event_names,
                             const Diagnostics& diagnostics) {
  if (!open_ || !symbols_.is_ready()) return;
  symbols_.await();
  const bool is_last = settled_.empty();
  watcher_.send_rows(is_last ? Glimpse::Kind::open_rows : Glimpse::Kind::settled_rows,
                     session_.draft(is_last ? *open_ : settled_.front(), event_names, &symbols_),
                     diagnostics);
  is_last ? open_.reset() : void(settled_.erase(settled_.begin()));
}

}  // namespace flamekit
