#include "terminal/views/subject_view.h"

#include <fmt/format.h>

#include "render/captions.h"

namespace flamekit::terminal {

Caption SubjectView::caption() {
  const std::optional<GroupId> id = figures().function_named(subject_);
  if (!id) return {subject_};
  const auto cost_in = [&](MetricId metric) {
    return figures().weighing_to_leaves(metric).table.functions[*id];
  };
  const FunctionCost function = cost_in(figures().metric());
  if (const std::optional<MetricId> before = figures().baseline()) {
    return {subject_, "total " + describe_change(cost_in(*before).total.weight,
                                                 function.total.weight, figures().unit())};
  }
  const auto part = [&](const Cost& cost) {
    return describe_part(cost.weight, figures().whole(), figures().unit());
  };
  return {subject_, fmt::format("self {}, total {}", part(function.self), part(function.total))};
}

bool SubjectView::is_lost_in_difference(Detail detail) {
  const Profile& profile = figures().profile();
  if (!profile.metrics[profile.default_metric].baseline || profile.details.has(detail))
    return false;
  explain("A difference has only whole functions. For this view, open one of its two profiles.");
  return true;
}

std::optional<size_t> SubjectView::update() {
  const bool is_same_subject = state().subject == subject_;
  if (is_same_subject && edition_ == workspace().edition()) return std::nullopt;
  const std::string kept = is_same_subject && size() > 0 ? identity_of(cursor()) : "";
  edition_ = workspace().edition();
  subject_ = state().subject;
  forget();
  explain("This function has no cost here. Press 2 to choose another.");
  if (const std::optional<GroupId> id = figures().function_named(subject_)) gather(*id);
  for (size_t row = 0; row < size() && !kept.empty(); ++row) {
    if (identity_of(row) == kept) return row;
  }
  return first_cursor();
}

}  // namespace flamekit::terminal
