#include "analysis/flow_ends.h"

#include <algorithm>

namespace flamekit {

FlowEndIndex::FlowEndIndex(const Profile& profile) {
  const auto add = [&](FlowEndId id, const FlowEnd& end) {
    if (end.stack == kEmptyStack) return;
    ends_[std::tuple(end.track, profile.stacks.frame(end.stack))].push_back(
        {id, end.stack, end.time});
  };
  for (size_t flow = 0; flow < profile.flows.size(); ++flow) {
    add(source_of_flow(flow), profile.flows[flow].source);
    add(target_of_flow(flow), profile.flows[flow].target);
  }
  for (auto group = ends_.begin(); group != ends_.end(); ++group) {
    std::ranges::sort(group.value(), {}, &Entry::time);
  }
}

std::span<const FlowEndIndex::Entry> FlowEndIndex::within(TrackId track, FrameId leaf,
                                                          Nanoseconds start,
                                                          Nanoseconds end) const {
  const auto found = ends_.find(std::tuple(track, leaf));
  if (found == ends_.end()) return {};
  const std::vector<Entry>& ends = found->second;
  const auto first = std::ranges::lower_bound(ends, start, {}, &Entry::time);
  return {first, std::ranges::upper_bound(first, ends.end(), end, {}, &Entry::time)};
}

}  // namespace flamekit
