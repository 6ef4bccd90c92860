#include "formats/shared/spans/async_spans.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace flamekit {
namespace {

// The tracks of each process and name, by when they are free again.
class TrackPool {
 public:
  TrackPool(const Profile& profile, TraceTracks& tracks) : profile_(profile), tracks_(tracks) {}

  TrackId take(int64_t pid, FrameId frame, Nanoseconds start, Nanoseconds end) {
    Queue& queue = queues_[std::tuple(pid, frame)];
    const bool is_free = !queue.empty() && queue.top().first <= start;
    const TrackId track =
        is_free ? queue.top().second : tracks_.add_async(pid, profile_.name_of(frame));
    if (is_free) queue.pop();
    queue.emplace(end, track);
    return track;
  }

 private:
  using Use = std::pair<Nanoseconds, TrackId>;
  using Queue = std::priority_queue<Use, std::vector<Use>, std::greater<>>;

  const Profile& profile_;
  TraceTracks& tracks_;
  HashMap<std::tuple<int64_t, FrameId>, Queue> queues_;
};

struct OpenOperation {
  TrackId track{};
  std::vector<Nanoseconds> ends;  // of its open spans, outermost first
};

}  // namespace

StringId AsyncSpans::operation_of(const AsyncEvent& event) {
  const bool can_nest = event.phase == 'b' || event.phase == 'e';
  key_.clear();
  for (const std::string_view part : {event.category, event.id_scope, event.id}) {
    key_.append(part).push_back('\0');
  }
  if (!can_nest) key_.append(event.name);
  if (event.is_id_local) key_.append(1, '\0').append(std::to_string(event.pid));
  return operations_.intern(key_);
}

void AsyncSpans::add(const AsyncEvent& event, FrameId frame, TagSetId tags) {
  const bool is_end = event.phase == 'e' || event.phase == 'F';
  edges_.push_back({event.time, SpanEvent::kNever, event.pid, operation_of(event),
                    is_end && event.name.empty() ? kNo<FrameId> : frame, tags, is_end,
                    event.flow_point});
}

// Ids are meant to be unique across processes, but often are not. So an end prefers its own.
void AsyncSpans::close(const Edge& end, std::vector<size_t>& open) {
  constexpr ptrdiff_t kMostSearched = 1024;  // which keeps a flood of stray ends linear
  const auto has_name = [&](size_t span) {
    return end.frame == kNo<FrameId> || edges_[span].frame == end.frame;
  };
  const auto is_own = [&](size_t span) { return has_name(span) && edges_[span].pid == end.pid; };
  const auto last = open.rbegin() + std::min(std::ssize(open), kMostSearched);
  auto found = std::find_if(open.rbegin(), last, is_own);
  if (found == last) found = std::find_if(open.rbegin(), last, has_name);
  if (found == last) return context_.diagnostics.report(kStrayEnd);

  Edge& span = edges_[*found];
  span.end = end.time;
  span.flow_point_of_end = end.flow_point;
  if (end.tags != span.tags) span.tags = context_.profile.join_tags(span.tags, end.tags);
  open.erase(std::next(found).base());
}

void AsyncSpans::match_ends() {
  std::ranges::stable_sort(edges_, {}, &Edge::time);
  IdVector<StringId, std::vector<size_t>> open(operations_.size());
  for (size_t i = 0; i < edges_.size(); ++i) {
    const Edge& edge = edges_[i];
    edge.is_end ? close(edge, open[edge.operation]) : open[edge.operation].push_back(i);
  }
  std::erase_if(edges_, std::mem_fn(&Edge::is_end));
}

void AsyncSpans::finish(TraceTracks& tracks, TraceEvents& events) {
  match_ends();
  std::ranges::stable_sort(edges_, [](const Edge& a, const Edge& b) {
    return a.time != b.time ? a.time < b.time : a.end > b.end;
  });

  TrackPool pool(context_.profile.profile(), tracks);
  IdVector<StringId, OpenOperation> operations(operations_.size());
  for (const Edge& span : edges_) {
    auto& [own_track, ends] = operations[span.operation];
    while (!ends.empty() && ends.back() <= span.time) ends.pop_back();
    // A span that outlasts the one around it gets a track of its own.
    const bool is_inside = !ends.empty() && span.end <= ends.back();
    const TrackId track =
        is_inside ? own_track : pool.take(span.pid, span.frame, span.time, span.end);
    if (ends.empty()) own_track = track;
    if (track == own_track) ends.push_back(span.end);
    events.complete(track, span.time, span.end, span.frame, span.tags);
    events.place_at_last_event(span.flow_point, track);
    events.place_at_last_event(span.flow_point_of_end, track);
  }
  edges_ = {};
}

}  // namespace flamekit
