#include "formats/shared/spans/trace_tracks.h"

namespace flamekit {

TrackId TraceTracks::thread(int64_t pid, int64_t tid) {
  const auto [entry, is_new] = threads_.try_emplace(ThreadKey{pid, tid});
  if (is_new) entry.value() = profile_.thread({.pid = pid, .tid = tid});
  return entry->second;
}

TrackId TraceTracks::add_async(int64_t pid, std::string_view name) {
  return profile_.thread(
      {.name = name, .pid = pid, .tid = ++async_tracks_, .kind = TrackKind::async});
}

void TraceTracks::name_thread(int64_t pid, int64_t tid, std::string_view name) {
  thread_names_[ThreadKey{pid, tid}] = name;
}

void TraceTracks::finish() {
  profile_.rename_tracks([this](ThreadInfo& track) {
    if (const auto name = process_names_.find(track.pid); name != process_names_.end()) {
      track.process_name = name->second;
    }
    const auto name = thread_names_.find(ThreadKey{track.pid, track.tid});
    if (track.kind == TrackKind::thread && name != thread_names_.end()) track.name = name->second;
  });
}

}  // namespace flamekit
