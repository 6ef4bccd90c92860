// How long the spans of each name last.
#pragma once

#include <optional>
#include <vector>

#include "analysis/labels.h"

namespace flamekit {

// The metrics that stand for a kind of span: those on threads, asynchronous ones, summaries.
std::vector<MetricId> span_metrics(const Profile& profile);

// The one of those that has this name. No name is the default metric, or else the first.
std::optional<MetricId> find_span_metric(const Profile& profile, const std::string& name);

// Whether a span with these tags never ended, so that its length is a guess.
bool is_unfinished(const Profile& profile, TagSetId tags);

// Each is rounded to a whole number.
struct Spread {
  Weight mean;
  Weight p50;
  Weight p90;
  Weight p99;
  Weight max;
};

struct SpanFigures {
  int64_t count = 0;
  int64_t nested = 0;  // inside another of these
  int64_t unfinished = 0;
  Weight total;    // of all their durations
  Weight covered;  // without the nested ones
  Weight self;
  std::optional<Spread> spread;  // of those that ended
};

struct NamedSpans {
  std::string_view name;
  LabelValueId value = kNoLabelValue;
  SpanFigures figures;
};

struct SpanTable {
  // The profile needs its timeline and its tags. With a `split`, a name has a row for each value.
  SpanTable(const Profile& profile, MetricId metric, LabelSplit* split);

  std::vector<NamedSpans> rows;

  // The spans that lie in no other. In a trace of OCaml's runtime, they are instead the phases of
  // the collector that lie in no other, each of which is one pause of its domain.
  SpanFigures outermost;
  bool has_gc_pauses = false;
};

}  // namespace flamekit
