#include "formats/shared/spans/trace_events.h"

#include <algorithm>
#include <utility>

#include "base/module_kind.h"
#include "base/wide_text.h"
#include "formats/shared/spans/summaries.h"

namespace flamekit {
namespace {

bool is_wait_category(std::string_view category) { return category == kWaitCategory; }

// True for each stack that has a waiting frame. It grows with the profile's stacks.
class Waits {
 public:
  explicit Waits(const Profile& profile) : profile_(profile) { waits_.push_back(false); }

  bool operator()(StackId stack) {
    while (waits_.size() <= index_of(stack)) {
      const auto next = id_at<StackId>(waits_.size());
      waits_.push_back(waits_[index_of(profile_.stacks.parent(next))] ||
                       is_wait_category(profile_.module_of(profile_.stacks.frame(next))));
    }
    return waits_[index_of(stack)];
  }

 private:
  const Profile& profile_;
  std::vector<bool> waits_;
};

bool has_category(const Profile& profile, bool (*is_wanted)(std::string_view)) {
  return std::any_of(profile.modules.begin(), profile.modules.end(),
                     [&](const Module& module) { return is_wanted(profile.strings[module.path]); });
}

// One track's self times by stack. Where totals suffice, this spares each span a search for its
// row.
class SelfTimes {
 public:
  void add(const NestedSpan& span) {
    while (places_.size() <= index_of(span.stack)) places_.add(kNoPlace);
    uint32_t& place = places_[span.stack];
    if (place == kNoPlace) {
      place = static_cast<uint32_t>(sums_.size());
      sums_.push_back({{.stack = span.stack, .time = span.start}});
    }
    sums_[place].sample.end = span.end;
    sums_[place].self += span.self_time();
  }

  // Calls `visit(sample, self)` for each stack, and starts over.
  template <class Visit>
  void drain(Visit visit) {
    for (const Sum& sum : sums_) {
      places_[sum.sample.stack] = kNoPlace;
      visit(sum.sample, sum.self);
    }
    sums_.clear();
  }

 private:
  static constexpr uint32_t kNoPlace = UINT32_MAX;

  struct Sum {
    Sample sample;  // from the first span's start to the last one's end
    Weight self;
  };

  IdVector<StackId, uint32_t> places_;
  std::vector<Sum> sums_;
};

}  // namespace

FrameId TraceEvents::frame(std::string_view name, std::string_view category) {
  RecentFrame& recent = recent_frames_[(sketch_of(name) + category.size()) & (kRecentFrames - 1)];
  if (recent.frame != kNo<FrameId> && is_same_text(recent.name, name) &&
      is_same_text(recent.category, category)) {
    return recent.frame;
  }
  const StringId name_id = texts_.intern(name);
  const StringId category_id = texts_.intern(category);
  const auto [entry, is_new] = frames_.try_emplace({name_id, category_id});
  if (is_new) {
    entry.value() =
        context_.profile.frame({.name = name.empty() ? kUnknownName : name, .module = category});
  }
  recent = {texts_[name_id], texts_[category_id], entry->second};
  return recent.frame;
}

FrameId TraceEvents::summary_frame(std::string_view name, std::string_view category) {
  // Commas part the categories of a span that has several.
  return frame(name,
               std::string(category).append(category.empty() ? "" : ",").append(kSummaryCategory));
}

void TraceEvents::report_negative(FrameId frame) {
  Diagnostics& diagnostics = context_.diagnostics;
  const std::string_view name = context_.profile.profile().name_of(frame);
  diagnostics.report(kNegativeSpan, {}, diagnostics.has(kNegativeSpan) ? "" : excerpt(name));
}

void TraceEvents::instant(TrackId track, Nanoseconds time, FrameId frame, TagSetId tags) {
  ProfileBuilder& profile = context_.profile;
  if (!instants_) {
    instants_ = profile.table({profile.metric(units::kEvents, units::kEvents)}, RowKind::instants);
  }
  profile.add(
      *instants_,
      {.stack = profile.stack(kEmptyStack, frame), .track = track, .time = time, .tags = tags},
      Weight(1));
  if (keeps_flows_) holders(track).instant(time, frame);
}

HolderTracker& TraceEvents::holders(TrackId track) {
  while (holders_.size() <= index_of(track)) holders_.add({});
  return holders_[track];
}

bool TraceEvents::are_totals_enough() const { return !context_.profile.needs().timeline; }

void TraceEvents::add_tracks_up_to(TrackId track) {
  while (spans_.size() <= index_of(track)) {
    spans_.add(
        {are_totals_enough() ? std::optional(EdgeLog(context_.tags.are_needed())) : std::nullopt});
  }
}

void TraceEvents::unpack_log(TrackEvents& events) {
  SpanEvents all;
  events.log->for_each([&](Nanoseconds time, FrameId frame, TagSetId tags) {
    all.push_back({time, frame == kNo<FrameId> ? time : SpanEvent::kOpen, frame, tags});
  });
  all.insert(all.end(), events.rest.begin(), events.rest.end());
  events = {.rest = std::move(all)};
}

// Empty if there are none. A summary that shares a thread with work must not become its parent.
TraceEvents::Tracks TraceEvents::take_summaries() {
  const Profile& profile = context_.profile.profile();
  if (!has_category(profile, is_summary_category)) return {};
  const auto is_summary = [&](const SpanEvent& span) {
    return !span.is_end() && is_summary_category(profile.module_of(span.frame));
  };
  Tracks summaries;
  for (const TrackId track : ids_of(spans_)) {
    if (profile.tracks[track].kind != TrackKind::thread) continue;
    if (spans_[track].log) unpack_log(spans_[track]);
    SpanEvents& spans = spans_[track].rest;
    if (std::ranges::none_of(spans, is_summary)) continue;
    pair_ends(spans, context_.profile, context_.diagnostics);
    while (summaries.size() <= index_of(track)) summaries.add({});
    SpanEvents& taken = summaries[track].rest;
    SpanEvents work;
    for (const SpanEvent& span : spans) {
      if (!is_summary(span)) {
        work.push_back(span);
        continue;
      }
      // A trace that was written with `--by` has each outermost span inside one for its thread.
      const auto roots = std::find_if_not(work.rbegin(), work.rend(), [&](const SpanEvent& root) {
                           return root.time == span.time && root.end == span.end &&
                                  profile.module_of(root.frame).empty();
                         }).base();
      taken.insert(taken.end(), roots, work.end());
      work.erase(roots, work.end());
      taken.push_back(span);
    }
    spans = std::move(work);
  }
  return summaries;
}

void TraceEvents::nest(TrackEvents& events, const std::function<void(const NestedSpan&)>& emit) {
  auto [log, rest] = std::exchange(events, {});
  log ? nest_edges(*log, std::move(rest), context_.profile, context_.diagnostics, emit)
      : nest_spans(std::move(rest), context_.profile, context_.diagnostics, emit);
}

void TraceEvents::weigh_as(std::string_view metric, std::string_view unit) {
  metric_name_ = metric;
  metric_unit_ = unit;
}

bool TraceEvents::has_spans(TrackKind kind) const {
  for (const TrackId track : ids_of(spans_)) {
    const bool is_of_kind = context_.profile.profile().tracks[track].kind == kind;
    const auto& [log, rest] = spans_[track];
    if (is_of_kind &&
        ((log && log->has_begins()) || !std::ranges::all_of(rest, &SpanEvent::is_end)))
      return true;
  }
  return false;
}

void TraceEvents::add_spans(Tracks& tracks, TrackKind kind, const std::vector<MetricId>& metrics) {
  ProfileBuilder& profile = context_.profile;
  const TableId table = profile.table(metrics, RowKind::spans);
  Waits waits(profile.profile());
  SelfTimes totals;
  const bool adds_up = are_totals_enough();
  for (const TrackId track : ids_of(tracks)) {
    if (profile.profile().tracks[track].kind != kind) continue;
    const auto add_row = [&](Sample sample, Weight self) {
      sample.track = track;
      const bool is_waiting = metrics.size() > 1 && waits(sample.stack);
      const Weight weights[] = {self, is_waiting ? Weight() : self, is_waiting ? self : Weight()};
      profile.add(table, sample, std::span(weights).first(metrics.size()));
    };
    const auto add = [&](const NestedSpan& span) {
      if (adds_up && span.tags == kNoTags) return totals.add(span);
      add_row({span.stack, track, span.start, span.end, span.tags}, span.self_time());
    };
    nest(tracks[track], add);
    totals.drain(add_row);
  }
}

void TraceEvents::finish() {
  ProfileBuilder& profile = context_.profile;
  const auto time_metric = [&](std::string_view name) {
    return profile.metric(name, metric_unit_);
  };
  Tracks summaries = take_summaries();
  const bool has_async_spans = has_spans(TrackKind::async);
  std::optional<MetricId> main;
  if (has_spans(TrackKind::thread)) {
    std::vector metrics{*(main = time_metric(metric_name_))};
    if (has_category(profile.profile(), is_wait_category)) {
      metrics.insert(metrics.end(), {time_metric("running"), time_metric("suspended")});
    }
    add_spans(spans_, TrackKind::thread, metrics);
  }
  if (has_async_spans) {
    const MetricId metric = time_metric("async-time");
    add_spans(spans_, TrackKind::async, {metric});
    main = main.value_or(metric);
  }
  if (!summaries.empty()) {
    const MetricId metric = time_metric("summary-time");
    add_spans(summaries, TrackKind::thread, {metric});
    main = main.value_or(metric);
  }
  if (main) profile.set_default_metric(*main);
  // What is left is nothing but ends, which have to be counted.
  for (const TrackId track : ids_of(spans_)) nest(spans_[track], {});
  flows_.finish();
}

}  // namespace flamekit
