#include "analysis/span_table.h"

#include <algorithm>

#include "analysis/percentile.h"
#include "analysis/span_tree.h"
#include "analysis/view.h"
#include "base/label_marks.h"
#include "base/text.h"

namespace flamekit {
namespace {

// The names are those of `Runtime_events.runtime_phase_name`.
bool shows_ocaml_runtime(std::string_view name) {
  return name == "stw_leader" || name == "stw_handler" || name == "major_slice" ||
         name == "minor_local_roots";
}

bool is_ocaml_gc_phase(std::string_view name) {
  return name == "major" || name == "minor" || name == "interrupt_remote" || name == "compact" ||
         starts_with_any(name, {"stw_", "major_", "minor_", "explicit_gc_", "finalise_update_"});
}

// Takes spans in the order of their table, and is told when each is left.
class SpanGatherer {
 public:
  bool is_open() const { return open_ > 0; }

  void enter(Weight duration, Weight self, bool has_ended) {
    ++figures_.count;
    figures_.total += duration;
    figures_.self += self;
    if (open_++ == 0) {
      figures_.covered += duration;
    } else {
      ++figures_.nested;
    }
    if (has_ended) {
      durations_.push_back(static_cast<uint64_t>(duration.digits(0)));
    } else {
      ++figures_.unfinished;
    }
  }

  void leave() { --open_; }

  SpanFigures finish() {
    if (durations_.empty()) return figures_;
    Int128 sum = 0;
    for (const uint64_t duration : durations_) sum += duration;
    const Int128 count = std::ssize(durations_);
    const Weight max = *Weight::from_digits(std::ranges::max(durations_), 0);
    const auto at = [&](double percent) {
      const double place = percentile(std::span(durations_), percent);
      return std::min(Weight::from_double(place).rounded(), max);
    };
    figures_.spread = {*Weight::from_digits((sum + count / 2) / count, 0), at(50), at(90), at(99),
                       max};
    return figures_;
  }

 private:
  SpanFigures figures_;
  std::vector<uint64_t> durations_;
  size_t open_ = 0;
};

class SpanTabulator {
 public:
  SpanTabulator(const Profile& profile, LabelSplit* split, SpanTable& result)
      : profile_(profile), split_(split), result_(result) {}

  void add(const SampleTable& spans) {
    const LargeVector<uint32_t> parents = find_parent_rows(profile_.stacks, spans);
    for (uint32_t row = 0; row < spans.size(); ++row) {
      leave_down_to(parents[row]);
      enter(spans, row);
    }
    leave_down_to(kNoParentRow);
  }

  void finish() {
    for (size_t i = 0; i < groups_.size(); ++i) result_.rows[i].figures = groups_[i].finish();
    result_.outermost = outermost_.finish();
  }

 private:
  struct OpenSpan {
    uint32_t row;
    size_t group;
    bool is_outermost;
  };

  void enter(const SampleTable& spans, uint32_t row) {
    const FrameId frame = profile_.stacks.frame(spans.stacks[row]);
    const StringId name = profile_.functions[profile_.frames[frame].function].name;
    const TagSetId tags = spans.tags_at(row);
    const LabelValueId value = split_ != nullptr ? split_->value_of(tags) : kNoLabelValue;
    const auto [entry, is_new] = places_.try_emplace({name, value}, groups_.size());
    if (is_new) {
      groups_.emplace_back();
      result_.rows.push_back({profile_.strings[name], value});
    }

    const Weight duration = Weight(spans.ends[row]) - Weight(spans.times[row]);
    const bool has_ended = !is_unfinished(profile_, tags);
    const bool is_outermost = !outermost_.is_open() &&
                              (!result_.has_gc_pauses || is_ocaml_gc_phase(profile_.strings[name]));
    groups_[entry->second].enter(duration, spans.weights.front()[row], has_ended);
    if (is_outermost) outermost_.enter(duration, {}, has_ended);
    open_.push_back({row, entry->second, is_outermost});
  }

  void leave_down_to(uint32_t parent) {
    for (; !open_.empty() && open_.back().row != parent; open_.pop_back()) {
      groups_[open_.back().group].leave();
      if (open_.back().is_outermost) outermost_.leave();
    }
  }

  const Profile& profile_;
  LabelSplit* split_;
  SpanTable& result_;
  HashMap<std::tuple<StringId, LabelValueId>, size_t> places_;
  std::vector<SpanGatherer> groups_;  // one for each row of the result
  SpanGatherer outermost_;
  std::vector<OpenSpan> open_;
};

}  // namespace

std::vector<MetricId> span_metrics(const Profile& profile) {
  std::vector<MetricId> metrics;
  for (const SampleTable& table : profile.tables) {
    if (table.kind != RowKind::spans || table.metrics.empty()) continue;
    if (std::ranges::count(metrics, table.metrics.front()) == 0)
      metrics.push_back(table.metrics.front());
  }
  return metrics;
}

std::optional<MetricId> find_span_metric(const Profile& profile, const std::string& name) {
  const std::vector<MetricId> metrics = span_metrics(profile);
  const std::optional<MetricId> chosen = find_chosen_metric(profile, name);
  if (chosen && std::ranges::count(metrics, *chosen) > 0) return chosen;
  return name.empty() && !metrics.empty() ? std::optional(metrics.front()) : std::nullopt;
}

bool is_unfinished(const Profile& profile, TagSetId tags) {
  for (; tags != kNoTags; tags = profile.tag_sets[tags].rest) {
    const TagSet& set = profile.tag_sets[tags];
    if (profile.strings[set.name] == kUnfinishedKey && profile.strings[set.value] == "true")
      return true;
  }
  return false;
}

SpanTable::SpanTable(const Profile& profile, MetricId metric, LabelSplit* split) {
  has_gc_pauses = std::ranges::any_of(profile.functions, [&](const Function& function) {
    return shows_ocaml_runtime(profile.strings[function.name]);
  });
  SpanTabulator tabulator(profile, split, *this);
  for (const SampleTable& table : profile.tables) {
    const bool is_of_metric = !table.metrics.empty() && table.metrics.front() == metric;
    if (is_of_metric && has_timed_spans(table)) tabulator.add(table);
  }
  tabulator.finish();
}

}  // namespace flamekit
