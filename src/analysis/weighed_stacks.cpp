#include "analysis/weighed_stacks.h"

#include "analysis/blame.h"

namespace flamekit {

std::optional<MetricId> sample_count_of(const Profile& profile, MetricId metric) {
  const Metric& weights = profile.metrics[metric];
  return weights.unit == units::kSamples ? metric : weights.sample_count;
}

Weight magnitude_of(const Profile& profile, MetricId metric) {
  Weight sum;
  for (const SampleTable& table : profile.tables) {
    const LargeVector<Weight>* weights = table.column(metric);
    for (size_t row = 0; weights != nullptr && row < table.size(); ++row)
      sum += (*weights)[row].magnitude();
  }
  return sum;
}

WeighedStacks::WeighedStacks(const Profile& profile, MetricId metric, Waits waits)
    : stacks_(profile.stacks), links_(profile.stacks.size()), selves_(1) {
  const std::optional<MetricId> count = sample_count_of(profile, metric);
  for (const SampleTable& table : profile.tables) {
    const LargeVector<Weight>* weights = table.column(metric);
    if (weights == nullptr) continue;
    const LargeVector<Weight>* samples = count ? table.column(*count) : nullptr;
    selves_.reserve(selves_.size() + std::min(table.size(), stacks_.size()));
    for (size_t row = 0; row < table.size(); ++row) {
      const Cost cost{(*weights)[row], samples != nullptr ? (*samples)[row] : Weight()};
      if (cost.is_zero()) continue;
      uint32_t& slot = links_[table.stacks[row]].self;
      if (slot == 0) {
        slot = static_cast<uint32_t>(selves_.size());
        selves_.emplace_back();
      }
      selves_[slot] += cost;
      total_ += cost;
    }
  }
  for (size_t index = stacks_.size() - 1; index > 0; --index) {
    const auto node = id_at<StackId>(index);
    if (links_[node].self == 0 && links_[node].first_child == kEmptyStack) continue;
    StackId& first = links_[stacks_.parent(node)].first_child;
    links_[node].next_sibling = first;
    first = node;
  }
  if (waits == Waits::waiters && has_wait_reasons(profile)) blame_waiters(profile);
}

void WeighedStacks::blame_waiters(const Profile& profile) {
  const LargeIdVector<StackId, StackId> waiters = blamed_stacks(profile, standings_of(profile));
  const auto is_wait = stacks_with(stacks_, wait_reason_frames(profile));
  blamed_ = LargeIdVector<StackId, Cost>(stacks_.size());
  for (const StackId stack : ids_of(stacks_))
    blamed_[is_wait[stack] != 0 ? waiters[stack] : stack] += self_of(stack);
}

}  // namespace flamekit
