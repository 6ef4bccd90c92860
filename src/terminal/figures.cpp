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

const Weighing& Figures::weigh(MetricId metric, WeighedStacks::Waits waits) {
  return weighings_.try_emplace({metric, waits}, *profile_, metric, waits).first->second;
}

const Weighing& Figures::weighing(MetricId metric) {
  return weigh(metric, WeighedStacks::Waits::waiters);
}

const Weighing& Figures::weighing_to_leaves(MetricId metric) {
  return has_wait_reasons(*profile_) ? weigh(metric, WeighedStacks::Waits::leaves)
                                     : weighing(metric);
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
