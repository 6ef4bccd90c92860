#include "pipeline/filtering.h"

#include <fmt/format.h>

#include "analysis/filters/apply.h"
#include "analysis/filters/near_misses.h"
#include "analysis/span_table.h"
#include "analysis/view.h"
#include "analysis/weighed_stacks.h"
#include "base/text.h"

namespace flamekit {
namespace {

void report_kept(LoadedProfile& loaded, MetricId metric) {
  Diagnostics& diagnostics = loaded.diagnostics;
  const bool was_filtered = diagnostics.has(kFiltered);
  Diagnostics kept;
  kept.report(kFiltered, {},
              fmt::format("{} of {}{}", format_share(kept_share(loaded, metric)),
                          format_quantity(unfiltered_total(loaded, metric),
                                          loaded.profile.metrics[metric].unit),
                          was_filtered ? " that earlier filters had kept" : ""));
  diagnostics.remove(kFiltered);
  diagnostics.append(kept);
}

}  // namespace

void filter_profile(LoadedProfile& loaded, const LoadOptions& options) {
  const Filters& filters = options.filters;
  if (filters.is_empty() || loaded.profile.is_empty()) return;
  const std::optional<MetricId> of_spans =
      options.needs.whole_spans ? find_span_metric(loaded.profile, options.metric) : std::nullopt;
  const MetricId metric =
      of_spans ? *of_spans : choose_metric(loaded.profile, {.metric = options.metric});
  const std::string misses = join(describe_misses(loaded.profile, filters), "; ");
  for (const MetricId id : ids_of(loaded.profile.metrics))
    loaded.unfiltered.add(loaded.profile.total(id));
  loaded.profile = apply_filters(std::move(loaded.profile), filters, options.needs);

  if (filters.drops_rows()) report_kept(loaded, metric);
  if (magnitude_of(loaded.profile, metric).is_zero() && !loaded.unfiltered[metric].is_zero()) {
    loaded.diagnostics.report(
        kNothingKept, {}, misses.empty() ? "no sample passes all of them; try each alone" : misses);
  } else if (!misses.empty()) {
    loaded.diagnostics.report(kIdleFilter, {}, misses);
  }
}

Weight unfiltered_total(const LoadedProfile& loaded, MetricId metric) {
  return loaded.unfiltered.empty() ? loaded.profile.total(metric) : loaded.unfiltered[metric];
}

double kept_share(const LoadedProfile& loaded, MetricId metric) {
  return loaded.unfiltered.empty() ? 1
                                   : share(loaded.profile.total(metric), loaded.unfiltered[metric]);
}

}  // namespace flamekit
