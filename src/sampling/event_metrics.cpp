#include "sampling/event_metrics.h"

#include "base/text.h"

namespace flamekit::sampling {
namespace {

// `cpu_core/cycles/P` and `cpu_atom/cycles/P` are both `cycles:P`.
std::string without_core_type(std::string_view event) {
  std::string_view rest = event;
  if (!take_prefix(rest, "cpu_core/") && !take_prefix(rest, "cpu_atom/") &&
      !take_prefix(rest, "cpu_lowpower/")) {
    return std::string(event);
  }
  std::string name(take_until(rest, '/'));
  take_prefix(rest, ":");
  return rest.empty() ? name : name.append(":").append(rest);
}

}  // namespace

std::string_view unit_of_periods(std::string_view event) {
  if (event.ends_with(".ns")) return units::kNanoseconds;
  if (event.ends_with(".bytes")) return units::kBytes;
  if (event == units::kCount) return units::kCount;
  if (contains(event, "cpu-clock") || contains(event, "task-clock") || event == "offcpu-time")
    return units::kNanoseconds;
  if (contains(event, "cycles")) return units::kCycles;
  if (event.starts_with("instructions")) return "instructions";
  return units::kEvents;
}

void EventMetrics::add_sample(std::string_view event, const Sample& sample,
                              std::optional<Weight> period) {
  if (!period) return add_samples(event, sample, Weight(1));
  if (event == units::kSamples) return add_samples({}, sample, *period);  // as flamekit writes them
  add_samples(event, sample, Weight(1), period);
}

void EventMetrics::add_periods(std::string_view event, const Sample& sample, Weight periods) {
  profile_.add(table(event, Known::periods), sample, periods);
}

void EventMetrics::add_samples(std::string_view event, const Sample& sample, Weight count,
                               std::optional<Weight> periods) {
  if (!periods) return profile_.add(table(event, Known::counts), sample, count);
  const Weight weights[] = {*periods, count};
  profile_.add(table(event, Known::both), sample, weights);
}

TableId EventMetrics::table(std::string_view event, Known known) {
  const std::tuple key{names_.intern(event), known};
  if (const auto found = tables_.find(key); found != tables_.end()) return found->second;
  const std::string name = merges_hybrid_events_ ? without_core_type(event) : std::string(event);
  return tables_[key] = make_table(name, known);
}

// The first event's samples are plain `samples`, and another's are `EVENT/samples`.
TableId EventMetrics::make_table(const std::string& event, Known known) {
  if (!first_event_) first_event_ = event;
  const bool is_first = event == *first_event_;

  std::vector<MetricId> metrics;
  if (known != Known::counts) {
    metrics.push_back(profile_.metric(event.empty() ? "period" : event, unit_of_periods(event)));
  }
  if (known != Known::periods) {
    const std::string other_name = event.empty() ? "unnamed/samples" : event + "/samples";
    metrics.push_back(profile_.metric(is_first ? "samples" : other_name, units::kSamples));
    profile_.set_sample_count(metrics.front(), metrics.back());
    profile_.set_sample_count(metrics.back(), metrics.back());
    profile_.set_event(metrics.back(), event);
  }
  return profile_.table(metrics);
}

}  // namespace flamekit::sampling
