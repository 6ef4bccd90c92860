#include "model/heap_metrics.h"

namespace flamekit {

MetricId heap_bytes(ProfileBuilder& profile, std::string_view measure) {
  return profile.metric(measure, units::kBytes);
}

MetricId heap_objects(ProfileBuilder& profile, std::string_view measure) {
  return profile.metric(std::string(measure) + "-objects", "objects");
}

std::vector<MetricId> heap_metrics(ProfileBuilder& profile,
                                   std::initializer_list<std::string_view> measures) {
  std::vector<MetricId> metrics;
  for (const std::string_view measure : measures) {
    metrics.push_back(heap_bytes(profile, measure));
    metrics.push_back(heap_objects(profile, measure));
  }
  return metrics;
}

}  // namespace flamekit
