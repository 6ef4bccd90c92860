#include "render/captions.h"

#include <fmt/format.h>

namespace flamekit {

std::string describe_total(const Profile& profile, MetricId metric) {
  const Metric& weights = profile.metrics[metric];
  std::string text = describe_amount(
      profile.total(metric), weights.event.empty() ? weights.name : weights.event, weights.unit);
  if (weights.sample_count && weights.sample_count != metric) {
    text.append(kCaptionDot)
        .append(format_quantity(profile.total(*weights.sample_count), units::kSamples));
  }
  return text;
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
