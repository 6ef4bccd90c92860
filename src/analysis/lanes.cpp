#include "analysis/lanes.h"

#include <algorithm>
#include <set>

#include "base/error.h"

namespace flamekit {
namespace {

constexpr uint32_t kNoLane = UINT32_MAX;

[[noreturn]] void refuse_duration() {
  throw Error(
      "the weights are too large for a timeline, whose times end at 2^63 ns; write pprof, "
      "folded stacks or .flame instead");
}

Nanoseconds end_of(const Lane& lane) {
  const auto last_root = std::find_if(lane.spans.rbegin(), lane.spans.rend(),
                                      [](const TimelineSpan& span) { return span.depth == 0; });
  return std::max(last_root == lane.spans.rend() ? kNoTime : last_root->end,
                  lane.samples.empty() ? kNoTime : lane.samples.back().end);
}

}  // namespace

Lanes::Lanes(const Profile& profile, Timeline& timeline)
    : profile_(profile), timeline_(timeline), latest_(profile.tracks.size(), kNoLane) {
  timeline.first_lane = latest_;
}

Lane& Lanes::add(TrackId track) {
  latest_[track] = static_cast<uint32_t>(timeline_.lanes.size());
  if (timeline_.first_lane[track] == kNoLane) timeline_.first_lane[track] = latest_[track];
  return timeline_.lanes.emplace_back(Lane{.track = track});
}

Lane& Lanes::first(TrackId track) {
  const uint32_t lane = timeline_.first_lane[track];
  return lane == kNoLane ? add(track) : timeline_.lanes[lane];
}

Lane& Lanes::free_from(TrackId track, Nanoseconds time) {
  if (latest_[track] == kNoLane) return add(track);
  Lane& latest = timeline_.lanes[latest_[track]];
  return end_of(latest) <= time ? latest : add(track);
}

void Lanes::assign_ids() {
  const auto is_usable = [](int64_t id) { return id >= 0; };
  std::set<int64_t> real_ids;
  for (const Track& track : profile_.tracks) {
    real_ids.insert(track.pid);
    if (track.kind == TrackKind::thread) real_ids.insert(track.tid);
  }
  int64_t last_made_up = 0;
  const auto make_up_id = [&] {
    while (real_ids.contains(++last_made_up)) {
    }
    return last_made_up;
  };

  HashMap<StringId, int64_t> made_up_pids;  // by the process's name
  std::set<std::pair<int64_t, int64_t>> taken;
  for (Lane& lane : timeline_.lanes) {
    const Track& track = profile_.tracks[lane.track];
    if (!is_usable(track.pid) && !made_up_pids.contains(track.process_name)) {
      made_up_pids[track.process_name] = make_up_id();
    }
    lane.pid = is_usable(track.pid) ? track.pid : made_up_pids[track.process_name];
    const bool keeps_tid = track.kind == TrackKind::thread && is_usable(track.tid) &&
                           taken.emplace(lane.pid, track.tid).second;
    lane.tid = keeps_tid ? track.tid : make_up_id();
  }
}

Nanoseconds as_duration(Weight weight, Details& lost) {
  if (weight.is_negative()) {
    lost.add(Detail::negative_weights);
    return 0;
  }
  const std::optional<int64_t> duration = weight.to_integer();
  if (!duration) refuse_duration();
  return *duration;
}

Nanoseconds later_by(Nanoseconds time, Nanoseconds duration) {
  if (__builtin_add_overflow(time, duration, &time)) refuse_duration();
  return time;
}

}  // namespace flamekit
