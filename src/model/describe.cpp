#include "model/describe.h"

#include <algorithm>

namespace flamekit {

FrameInfo describe(const Profile& profile, FrameId frame) {
  const Frame& place = profile.frames[frame];
  const Function& function = profile.functions[place.function];
  const Module& module = profile.modules[function.module];
  return {.name = profile.strings[function.name],
          .symbol = profile.symbols[function.symbol],
          .symbol_kind = function.symbol_kind,
          .verbatim = profile.symbols[place.verbatim],
          .module = profile.strings[module.path],
          .file = profile.strings[function.file],
          .first_line = function.first_line,
          .line = place.line,
          .address = place.address,
          .build_id = profile.strings[module.build_id],
          .mapping = module.mapping,
          .kind = place.kind,
          .inlined = place.inlined,
          .bare = place.bare};
}

ThreadInfo describe(const Profile& profile, TrackId track) {
  const Track& details = profile.tracks[track];
  return {.name = profile.strings[details.name],
          .process_name = profile.strings[details.process_name],
          .pid = details.pid,
          .tid = details.tid,
          .kind = details.kind,
          .input = profile.strings[details.input]};
}

std::vector<TagInfo> describe(const Profile& profile, TagSetId tags) {
  const StringTable& strings = profile.strings;
  std::vector<TagInfo> list;
  for (; tags != kNoTags; tags = profile.tag_sets[tags].rest) {
    const TagSet& last = profile.tag_sets[tags];
    list.push_back({strings[last.name], strings[last.value], last.kind, strings[last.unit]});
  }
  std::reverse(list.begin(), list.end());
  return list;
}

CounterInfo describe(const Profile& profile, CounterId counter) {
  const Counter& details = profile.counters[counter];
  return {details.track, profile.strings[details.name], profile.strings[details.series],
          profile.strings[details.unit]};
}

}  // namespace flamekit
