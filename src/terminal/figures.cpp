#include "terminal/figures.h"

#include "analysis/blame.h"

namespace flamekit::terminal {

Figures::Figures(std::shared_ptr<const Profile> filtered, const Profile& unfiltered,
                 const State& state)
    : profile_(std::move(filtered)),
      view_{find_chosen_metric(*profile_, state.metric) ? state.metric : "", state.root,
            state.is_reversed},
      metric_(choose_metric(*profile_, view_)),
      baseline_(view_.metric.empty() ? profile_->metrics[metric_].baseline : std::nullopt),
      whole_(magnitude_of(*profile_, metric_)),
      kept_share_(&unfiltered == profile_.get()
                      ? 1
                      : share(profile_->total(metric_), unfiltered.total(metric_))) {}

const CallTree& Figures::tree() {
  if (!tree_) tree_.emplace(*profile_, shape_for(*profile_, view_), view_.reverse);
  return *tree_;
}

bool Figures::serve_both(const State& a, const State& b) {
  return a.filters == b.filters && a.metric == b.metric && a.root == b.root &&
         a.is_reversed == b.is_reversed;
}

const Figures::Weighed& Figures::weigh(MetricId metric, WeighedStacks::Waits waits,
                                       std::launch when) {
  Weighed& weighed = weighings_[{metric, waits}];
  if (!weighed.valid())
    weighed =
        std::async(when, [=, profile = profile_] { return Weighing(*profile, metric, waits); });
  return weighed;
}

void Figures::work_ahead() {
  weigh(metric_, WeighedStacks::Waits::waiters, std::launch::async | std::launch::deferred);
}

const Weighing& Figures::weighing(MetricId metric) {
  return weigh(metric, WeighedStacks::Waits::waiters, std::launch::deferred).get();
}

const Weighing& Figures::weighing_to_leaves(MetricId metric) {
  if (!has_wait_reasons(*profile_)) return weighing(metric);
  return weigh(metric, WeighedStacks::Waits::leaves, std::launch::deferred).get();
}

std::optional<GroupId> Figures::function_named(std::string_view name) {
  const FunctionTable& table = functions();
  for (const GroupId id : ids_of(table.functions)) {
    if (table.functions[id].name == name) return id;
  }
  return std::nullopt;
}

FrameMarks Figures::frames_named(std::string_view name) const {
  const std::optional<StringId> wanted = profile_->strings.find(name);
  FrameMarks marks;
  for (const Frame& frame : profile_->frames)
    marks.add(profile_->functions[frame.function].name == wanted ? 1 : 0);
  return marks;
}

}  // namespace flamekit::terminal
