#include "analysis/roots.h"

#include <fmt/format.h>

#include <map>

namespace flamekit {
namespace {

std::string with_id(std::string_view name, std::string_view noun, int64_t id) {
  if (id == kUnknownTaskId) return std::string(name);
  return name.empty() ? fmt::format("{} {}", noun, id) : fmt::format("{} ({})", name, id);
}

}  // namespace

IdVector<TrackId, StringId> process_names(const Profile& profile) {
  std::map<std::pair<StringId, int64_t>, StringId> by_process;
  for (const Track& track : profile.tracks) {
    if (track.kind != TrackKind::thread) continue;
    const auto [entry, is_new] = by_process.try_emplace({track.input, track.pid}, track.name);
    if (track.pid == track.tid) entry->second = track.name;
  }
  IdVector<TrackId, StringId> names;
  for (const Track& track : profile.tracks) {
    const StringId guess =
        track.pid == kUnknownTaskId ? track.name : by_process[{track.input, track.pid}];
    names.add(track.process_name != StringId{} ? track.process_name : guess);
  }
  return names;
}

RootNamer root_namer(const Profile& profile, RootBy root) {
  return [&profile, root, processes = process_names(profile)](TrackId track) -> std::string {
    const ThreadInfo thread = describe(profile, track);
    switch (root) {
      case RootBy::none: return "";
      case RootBy::name: return std::string(thread.name);
      case RootBy::thread: return with_id(thread.name, "thread", thread.tid);
      case RootBy::process: break;
    }
    return with_id(profile.strings[processes[track]], "process", thread.pid);
  };
}

}  // namespace flamekit
