#include "render/captions.h"

#include <fmt/format.h>

namespace flamekit {
namespace {

// Counts read better than in `describe_amount`, whose form is also parsed out of old pictures.
std::string describe_sum(Weight sum, std::string_view metric, std::string_view unit) {
  if (unit == units::kCount) {
    if (metric == "goroutine") return format_quantity(sum, "goroutines");  // Go's own name
    if (metric.ends_with('s')) return fmt::format("{} {}", group_digits(sum), metric);
  } else if (unit != units::kNanoseconds && unit != units::kBytes && unit != units::kSamples) {
    if (metric.ends_with(unit)) return format_quantity(sum, metric);
    return fmt::format("{} ({})", format_quantity(sum, unit), metric);
  }
  return describe_amount(sum, metric, unit);
}

}  // namespace

std::string describe_total(const Profile& profile, MetricId metric) {
  const Metric& weights = profile.metrics[metric];
  std::string text = describe_sum(
      profile.total(metric), weights.event.empty() ? weights.name : weights.event, weights.unit);
  if (weights.sample_count && weights.sample_count != metric) {
    text.append(kCaptionDot)
        .append(format_quantity(profile.total(*weights.sample_count), units::kSamples));
  }
  return text;
}

std::string describe_count(size_t count, std::string_view plural) {
  return format_quantity(Weight(static_cast<int64_t>(count)), plural);
}

std::string describe_bytes(uint64_t bytes) {
  return format_quantity(Weight::from_double(static_cast<double>(bytes)), units::kBytes);
}

std::string describe_part(Weight part, Weight whole, std::string_view unit) {
  return fmt::format("{} ({})", format_quantity(part, unit), format_share(share(part, whole)));
}

std::string describe_change(Weight before, Weight after, std::string_view unit) {
  const double fraction = share(after - before, before.magnitude());
  std::string change = (fraction >= 0.0001 ? "+" : "") + format_share(fraction);
  if (before.is_zero() != after.is_zero()) change = before.is_zero() ? "new" : "gone";
  return fmt::format("{} → {} ({})", format_quantity(before, unit), format_quantity(after, unit),
                     change);
}

}  // namespace flamekit
