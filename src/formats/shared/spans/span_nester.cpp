#include "formats/shared/spans/span_nester.h"

#include <algorithm>
#include <queue>
#include <utility>

#include "base/label_marks.h"

namespace flamekit {
namespace {

constexpr Reason kUnfinished{Severity::note, "unfinished-span",
                             "a span never ends, and was closed at its thread's last event", ""};
constexpr Reason kOverlap{Severity::warning, "overlapping-spans",
                          "split a span that overlaps another without lying inside it",
                          "record work that overlaps on one thread as asynchronous events"};

std::string name_of(const SpanEvent& event, const ProfileBuilder& profile) {
  return excerpt(profile.profile().name_of(event.frame));
}

TagSetId with_tags_of_end(TagSetId of_begin, TagSetId of_end, ProfileBuilder& profile) {
  return of_end == kNoTags || of_end == of_begin ? of_begin : profile.join_tags(of_begin, of_end);
}

TagSetId as_unfinished(TagSetId tags, ProfileBuilder& profile) {
  return profile.tag(tags, {kUnfinishedKey, "true", TagKind::boolean});
}

void close_unfinished(SpanEvents& events, const std::vector<size_t>& unfinished, Nanoseconds last,
                      ProfileBuilder& profile, Diagnostics& diagnostics) {
  if (unfinished.empty()) return;
  diagnostics.report(kUnfinished, {}, name_of(events[unfinished[0]], profile), unfinished.size());
  for (const size_t index : unfinished) {
    events[index].end = last;
    events[index].tags = as_unfinished(events[index].tags, profile);
  }
}

void sort_by_time(SpanEvents& events) {
  // clang writes each span when it ends, so of two with the same times the later is the parent.
  if (!std::ranges::is_sorted(events, {}, &SpanEvent::time) &&
      events.front().end != SpanEvent::kOpen &&
      std::ranges::is_sorted(events, {}, &SpanEvent::end)) {
    std::ranges::reverse(events);
  }
  // magic-trace writes its events in order, but for a few at the end.
  const auto unsorted = std::ranges::is_sorted_until(events, {}, &SpanEvent::time);
  std::ranges::stable_sort(unsorted, events.end(), {}, &SpanEvent::time);
  std::ranges::inplace_merge(events, unsorted, {}, &SpanEvent::time);
}

// Gives each begin its end, and removes the ends that have none. Returns true if the order of
// the events shows the nesting, as it does without whole spans among them.
bool match_ends(SpanEvents& events, ProfileBuilder& profile, Diagnostics& diagnostics) {
  std::vector<size_t> open;
  std::vector<size_t> unfinished;
  size_t kept = 0;
  Nanoseconds last = kNoTime;
  bool has_whole_spans = false;
  for (const SpanEvent event : events) {
    const bool never_ends = event.end == SpanEvent::kNever;
    last = std::max({last, event.time, never_ends ? kNoTime : event.end});
    if (event.is_end() && open.empty()) {
      diagnostics.report(kStrayEnd);
      continue;
    }
    if (event.is_end()) {
      SpanEvent& begin = events[open.back()];
      open.pop_back();
      begin.end = event.time;
      begin.tags = with_tags_of_end(begin.tags, event.tags, profile);
    } else if (event.end == SpanEvent::kOpen) {
      open.push_back(kept);
    } else {
      has_whole_spans = true;
      if (never_ends) unfinished.push_back(kept);
    }
    events[kept++] = event;
  }
  events.resize(kept);

  unfinished.insert(unfinished.end(), open.begin(), open.end());
  close_unfinished(events, unfinished, last, profile, diagnostics);
  return !has_whole_spans;
}

void put_parents_first(SpanEvents& spans) {
  for (auto first = spans.begin(); first != spans.end();) {
    const auto last = std::find_if(first, spans.end(),
                                   [&](const SpanEvent& span) { return span.time != first->time; });
    if (last - first > 1) std::ranges::stable_sort(first, last, std::greater(), &SpanEvent::end);
    first = last;
  }
}

class Nester {
 public:
  Nester(ProfileBuilder& profile, Diagnostics& diagnostics,
         const std::function<void(const NestedSpan&)>& emit)
      : profile_(profile), diagnostics_(diagnostics), emit_(emit) {}

  void nest_by_order(const SpanEvents& events) {
    for (const SpanEvent& event : events) event.is_end() ? close() : open(event);
    close_all();
  }

  void nest_by_time(const SpanEvents& spans) {
    for (const SpanEvent& span : spans) {
      while (!rests_.empty() && !goes_before(span, rests_.top().span)) place_next_rest();
      place(span, 0);
    }
    while (!rests_.empty()) place_next_rest();
    close_all();
  }

 private:
  // The part of a span that follows a split.
  struct Rest {
    SpanEvent span;
    int splits;  // of this span so far
    uint64_t number;
  };

  struct ComesLater {
    bool operator()(const Rest& a, const Rest& b) const {
      return std::tie(a.span.time, b.span.end, a.number) >
             std::tie(b.span.time, a.span.end, b.number);
    }
  };

  static bool goes_before(const SpanEvent& a, const SpanEvent& b) {
    return std::tie(a.time, b.end) < std::tie(b.time, a.end);
  }

  NestedSpan& innermost() { return spans_[open_.back()]; }

  void place(const SpanEvent& span, int splits) {
    while (!open_.empty() && innermost().end <= span.time) close();
    open_.empty() || span.end <= innermost().end ? open(span) : split(span, splits);
  }

  void place_next_rest() {
    const Rest rest = rests_.top();
    rests_.pop();
    place(rest.span, rest.splits);
  }

  void split(SpanEvent span, int splits) {
    // Many spans that each outlast many others would take quadratic time and memory.
    constexpr int kMostSplits = 16;
    if (splits == 0) report_overlap(span);
    Nanoseconds limit = innermost().end;
    if (splits >= kMostSplits) {
      const auto holds_it = [&](size_t index) { return span.end <= spans_[index].end; };
      limit = spans_[*std::ranges::partition_point(open_, holds_it)].end;
    } else if (!starts_early_by_rounding(span, limit)) {
      open({span.time, limit, span.frame, span.tags});
    }
    span.time = limit;
    rests_.push({span, splits + 1, splits_++});
  }

  // Times in whole microseconds make a span start just before the end of the one that it follows.
  static bool starts_early_by_rounding(const SpanEvent& span, Nanoseconds limit) {
    const Weight overlap = Weight(limit) - Weight(span.time);
    return overlap <= Weight(1000) && overlap < Weight(span.end) - Weight(limit);
  }

  void report_overlap(const SpanEvent& span) {
    diagnostics_.report(kOverlap, {},
                        std::exchange(has_overlaps_, true) ? "" : name_of(span, profile_));
  }

  void open(const SpanEvent& span) {
    StackId parent = kEmptyStack;
    if (!open_.empty()) {
      parent = innermost().stack;
      innermost().time_in_children += Weight(span.end) - Weight(span.time);
    }
    open_.push_back(spans_.size());
    spans_.push_back({span.time, span.end, profile_.stack(parent, span.frame), span.tags, {}});
  }

  // A span's self time is known only now. To keep the order, it has to wait for its root.
  void close() {
    open_.pop_back();
    if (!profile_.needs().timeline) {
      emit_(spans_.back());
      spans_.pop_back();
    } else if (open_.empty()) {
      for (const NestedSpan& span : spans_) emit_(span);
      spans_.clear();
    }
  }

  void close_all() {
    while (!open_.empty()) close();
  }

  ProfileBuilder& profile_;
  Diagnostics& diagnostics_;
  const std::function<void(const NestedSpan&)>& emit_;
  std::vector<NestedSpan> spans_;  // not yet emitted
  std::vector<size_t> open_;
  std::priority_queue<Rest, std::vector<Rest>, ComesLater> rests_;
  uint64_t splits_ = 0;
  bool has_overlaps_ = false;
};

}  // namespace

void pair_ends(SpanEvents& events, ProfileBuilder& profile, Diagnostics& diagnostics) {
  sort_by_time(events);
  match_ends(events, profile, diagnostics);
  std::erase_if(events, std::mem_fn(&SpanEvent::is_end));
}

void nest_spans(SpanEvents events, ProfileBuilder& profile, Diagnostics& diagnostics,
                const std::function<void(const NestedSpan&)>& emit) {
  sort_by_time(events);
  Nester nester(profile, diagnostics, emit);
  if (match_ends(events, profile, diagnostics)) return nester.nest_by_order(events);
  std::erase_if(events, std::mem_fn(&SpanEvent::is_end));
  put_parents_first(events);
  nester.nest_by_time(events);
}

void nest_edges(const EdgeLog& log, SpanEvents late, ProfileBuilder& profile,
                Diagnostics& diagnostics, const std::function<void(const NestedSpan&)>& emit) {
  std::vector<NestedSpan> open;
  Nanoseconds now = kNoTime;
  const auto take = [&](Nanoseconds time, FrameId frame, TagSetId tags) {
    now = time;
    if (frame != kNo<FrameId>) {
      const StackId parent = open.empty() ? kEmptyStack : open.back().stack;
      open.push_back({time, time, profile.stack(parent, frame), tags, {}});
      return;
    }
    if (open.empty()) return diagnostics.report(kStrayEnd);
    open.back().end = time;
    open.back().tags = with_tags_of_end(open.back().tags, tags, profile);
    emit(open.back());
    const Weight duration = Weight(time) - Weight(open.back().start);
    open.pop_back();
    if (!open.empty()) open.back().time_in_children += duration;
  };

  // An event is late only after one with a later time, so it follows all others of its own time.
  std::ranges::stable_sort(late, {}, &SpanEvent::time);
  auto next = late.begin();
  log.for_each([&](Nanoseconds time, FrameId frame, TagSetId tags) {
    for (; next != late.end() && next->time < time; ++next)
      take(next->time, next->frame, next->tags);
    take(time, frame, tags);
  });

  if (open.empty()) return;
  const FrameId outermost = profile.profile().stacks.frame(open.front().stack);
  diagnostics.report(kUnfinished, {}, excerpt(profile.profile().name_of(outermost)), open.size());
  for (NestedSpan& span : open) span.tags = as_unfinished(span.tags, profile);
  while (!open.empty()) take(now, kNo<FrameId>, kNoTags);
}

}  // namespace flamekit
