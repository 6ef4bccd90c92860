#include "model/profile.h"

#include <algorithm>

namespace flamekit {

const LargeVector<Weight>* SampleTable::column(MetricId metric) const {
  const auto found = std::find(metrics.begin(), metrics.end(), metric);
  return found == metrics.end() ? nullptr : &weights[static_cast<size_t>(found - metrics.begin())];
}

Profile::Profile() {
  modules.intern({});
  tracks.intern({});
  tag_sets.intern({});
}

bool Profile::is_empty() const {
  return counters.size() == 0 &&
         std::all_of(tables.begin(), tables.end(),
                     [](const SampleTable& table) { return table.size() == 0; });
}

std::optional<MetricId> Profile::find_metric(std::string_view name) const {
  for (const auto field : {&Metric::name, &Metric::event}) {
    for (const MetricId metric : ids_of(metrics)) {
      if (metrics[metric].*field == name) return metric;
    }
  }
  return std::nullopt;
}

Weight Profile::total(MetricId metric) const {
  Weight sum;
  for (const SampleTable& table : tables) {
    if (const auto* column = table.column(metric)) {
      for (const Weight weight : *column) sum += weight;
    }
  }
  return sum;
}

std::string_view Profile::name_of(FrameId frame) const {
  return strings[functions[frames[frame].function].name];
}

std::string_view Profile::symbol_of(FrameId frame) const {
  const Function& function = functions[frames[frame].function];
  return function.symbol != StringId{} ? symbols[function.symbol] : strings[function.name];
}

std::string_view Profile::module_of(FrameId frame) const {
  return strings[modules[functions[frames[frame].function].module].path];
}

}  // namespace flamekit
