#include "formats/shared/spans/flow_events.h"

#include <algorithm>
#include <map>
#include <utility>

namespace flamekit {
namespace {

constexpr Reason kUnmatchedFlow{Severity::note, "unmatched-flow",
                                "a flow has only one end, and so no arrow",
                                "its other end may lie outside the recording"};

}  // namespace

// What has started under one id. Ids are meant to be unique across processes, but often are not. So
// an event continues what its own process started, and failing that what was started last.
class FlowEvents::Chain {
 public:
  explicit Chain(LargeVector<Arrow>& arrows) : arrows_(arrows) {}

  void add(const Link& link, int64_t pid) {
    auto tail = tails_.find(pid);
    if (tail == tails_.end() || tail->second.has_finished) tail = tails_.find(last_pid_);
    const bool is_new = tail == tails_.end();
    if (link.role == FlowRole::start || (link.role == FlowRole::step && is_new)) {
      tails_[last_pid_ = pid] = {&link};
      ++unmatched_;
    } else if (is_new) {
      ++unmatched_;
    } else {
      extend(tail->second, link);
      if (link.role == FlowRole::terminate) tails_.erase(tail);
    }
  }

  bool awaits_finish() const {
    const auto tail = tails_.find(last_pid_);
    return tail != tails_.end() && !tail->second.has_finished;
  }

  uint64_t unmatched() const { return unmatched_; }

 private:
  struct Tail {
    const Link* link = nullptr;
    bool has_arrow = false;
    bool has_finished = false;
  };

  void extend(Tail& tail, const Link& link) {
    // An event may list one id twice.
    if (tail.link->point == link.point) return;
    arrows_.push_back({tail.link->point, link.point, tail.link->name});
    if (!std::exchange(tail.has_arrow, true)) --unmatched_;
    tail.has_finished = link.role != FlowRole::step;
    if (link.role == FlowRole::step) tail.link = &link;
  }

  LargeVector<Arrow>& arrows_;
  std::map<int64_t, Tail> tails_;  // by the process that started each
  int64_t last_pid_ = kUnknownTaskId;
  uint64_t unmatched_ = 0;
};

bool FlowEvents::wants_event_at(Nanoseconds time) {
  ProfileBuilder& profile = context_.profile;
  profile.note({Detail::flows});
  profile.cover_time(time);  // `--time` has to count from the same start for every output
  return profile.needs().flows;
}

StringId FlowEvents::scope(std::initializer_list<std::string_view> parts) {
  scope_.clear();
  for (const std::string_view part : parts) scope_.append(part).push_back('\0');
  return texts_.intern(scope_);
}

FlowPointId FlowEvents::add_point(Nanoseconds time, bool goes_to_next_span) {
  return points_.add(
      {.end = {kNo<TrackId>, kEmptyStack, time}, .goes_to_next_span = goes_to_next_span});
}

void FlowEvents::place(FlowPointId point, TrackId track, const FlowHolder& likely_holder) {
  points_[point].end.track = track;
  points_[point].likely_holder = likely_holder;
}

void FlowEvents::link(FlowPointId point, FlowKey key, FlowRole role, std::string_view name) {
  links_.push_back({key, point, texts_.intern(name), role});
}

void FlowEvents::join(FlowPointId source, FlowPointId target, std::string_view name) {
  arrows_.push_back({source, target, texts_.intern(name)});
}

// Returns how many of the links are part of no arrow.
uint64_t FlowEvents::follow_chain(std::span<Link> links) {
  const Profile& profile = context_.profile.profile();
  Chain chain(arrows_);
  for (auto link = links.begin(); link != links.end();) {
    const auto later = std::find_if(
        link, links.end(), [&](const Link& other) { return time_of(other) != time_of(*link); });
    // Threads are written one after another, so a start may follow a finish of the same time.
    if (!chain.awaits_finish()) {
      const auto start = std::ranges::min_element(link, later, {}, &Link::role);
      std::rotate(link, start, start + 1);
    }
    for (; link != later; ++link) {
      chain.add(*link, profile.tracks[points_[link->point].end.track].pid);
    }
  }
  return chain.unmatched();
}

void FlowEvents::match_links() {
  uint64_t unmatched = std::erase_if(
      links_, [&](const Link& link) { return points_[link.point].end.track == kNo<TrackId>; });
  std::ranges::stable_sort(links_, {}, [&](const Link& link) {
    return std::tuple(link.key.scope, link.key.id, time_of(link));
  });
  for (auto first = links_.begin(); first != links_.end();) {
    const auto last =
        std::find_if(first, links_.end(), [&](const Link& link) { return link.key != first->key; });
    unmatched += follow_chain({first, last});
    first = last;
  }
  if (unmatched > 0) context_.diagnostics.report(kUnmatchedFlow, {}, "", unmatched);
}

void FlowEvents::finish() {
  if (points_.empty()) return;
  const Profile& profile = context_.profile.profile();
  match_links();
  if (context_.profile.needs().timeline) bind_flow_points(profile, points_);
  std::ranges::stable_sort(arrows_, {}, [&](const Arrow& arrow) { return time_of(arrow.source); });
  for (const Arrow& arrow : arrows_) {
    const FlowEnd& source = points_[arrow.source].end;
    const bool takes_span_name = arrow.name == StringId{} && source.stack != kEmptyStack;
    context_.profile.add_flow(
        takes_span_name ? profile.name_of(profile.stacks.frame(source.stack)) : texts_[arrow.name],
        source, points_[arrow.target].end);
  }
}

}  // namespace flamekit
