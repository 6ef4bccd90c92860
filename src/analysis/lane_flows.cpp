#include "analysis/lane_flows.h"

#include <algorithm>
#include <utility>

namespace flamekit {
namespace {

// Nothing lies under an instant but its thread's frame.
bool could_be_of_instant(const Profile& profile, StackId stack) {
  const StackId parent = profile.stacks.parent(stack);
  return parent == kEmptyStack ||
         profile.frames[profile.stacks.frame(parent)].kind == FrameKind::group;
}

size_t number_in_lane(const Lane& lane, const TimelineSpan* span) {
  return span == nullptr ? 0 : static_cast<size_t>(span - lane.spans.data()) + 1;
}

}  // namespace

IdVector<FlowEndId, LaneFlows::Holder> LaneFlows::find_holders(const Profile& profile,
                                                               const Timeline& timeline) {
  const FlowEndIndex ends(profile);
  const LargeIdVector<StackId, uint32_t> depths = profile.stacks.depths();
  IdVector<FlowEndId, Holder> holders(2 * profile.flows.size());
  for (const Lane& lane : timeline.lanes) {
    for (const TimelineSpan& span : lane.spans) {
      for (const auto& end : ends.within(lane.track, span.frame, span.start, span.end)) {
        if (depths[end.stack] == span.depth + 1) holders[end.id] = {.lane = &lane, .span = &span};
      }
    }
    for (const TimelineInstant& instant : lane.instants) {
      for (const auto& end : ends.within(lane.track, instant.frame, instant.time, instant.time)) {
        if (could_be_of_instant(profile, end.stack))
          holders[end.id] = {.lane = &lane, .instant = &instant};
      }
    }
  }
  return holders;
}

LaneFlows::LaneFlows(const Profile& profile, const Timeline& timeline, const LaneTest& can_hold,
                     EndWriter write)
    : write_(std::move(write)) {
  if (profile.flows.empty() || timeline.source == Timeline::Source::synthetic) return;
  const IdVector<FlowEndId, Holder> holders = find_holders(profile, timeline);
  const auto holder_of = [&](FlowEndId id, TrackId track) {
    return holders[id].lane != nullptr ? holders[id]
                                       : Holder{&timeline.lanes[timeline.first_lane[track]]};
  };

  for (size_t i = 0; i < profile.flows.size(); ++i) {
    const Flow& flow = profile.flows[i];
    const Holder source = holder_of(source_of_flow(i), flow.source.track);
    const Holder target = holder_of(target_of_flow(i), flow.target.track);
    if (!can_hold(*source.lane) || !can_hold(*target.lane)) {
      ++left_out_;
      continue;
    }
    const std::string_view name = profile.strings[flow.name];
    add(source, {i + 1, name, /*is_source=*/true, flow.source.time});
    add(target, {i + 1, name, /*is_source=*/false, flow.target.time});
  }
}

void LaneFlows::add(const Holder& holder, const End& end) {
  if (holder.instant != nullptr) return on_instants_[holder.instant].push_back(end);
  among_spans_[holder.lane].emplace(std::pair(end.time, number_in_lane(*holder.lane, holder.span)),
                                    end);
}

// Of the ends at `time` itself, only those of the span that is innermost now.
void LaneFlows::write_up_to(const Lane& lane, Nanoseconds time) {
  const auto found = among_spans_.find(&lane);
  if (found == among_spans_.end()) return;
  Queue& queue = found->second;
  const auto write = [&](Queue::iterator first, Queue::iterator last) {
    for (; first != last; first = queue.erase(first)) write_(lane, first->second);
  };
  write(queue.begin(), queue.lower_bound({time, 0}));
  const TimelineSpan* innermost = open_.empty() ? nullptr : open_.back();
  std::apply(write, queue.equal_range({time, number_in_lane(lane, innermost)}));
}

void LaneFlows::before_begin(const Lane& lane, const TimelineSpan& span) {
  write_up_to(lane, span.start);
  open_.push_back(&span);
}

void LaneFlows::before_end(const Lane& lane, const TimelineSpan& span) {
  write_up_to(lane, span.end);
  open_.pop_back();
}

void LaneFlows::after_spans(const Lane& lane) {
  if (const auto queue = among_spans_.extract(&lane)) {
    for (const auto& [place, end] : queue.mapped()) write_(lane, end);
  }
}

void LaneFlows::after_instant(const Lane& lane, const TimelineInstant& instant) {
  const auto ends = on_instants_.find(&instant);
  if (ends == on_instants_.end()) return;
  for (const End& end : ends->second) write_(lane, end);
}

}  // namespace flamekit
