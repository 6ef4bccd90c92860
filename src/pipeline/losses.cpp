#include "pipeline/losses.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit {
namespace {

constexpr Reason kNotCarried{Severity::note, "not-carried", "the output leaves out",
                             "a .flame file keeps all"};
constexpr Reason kMetricsNotCarried{Severity::note, "not-carried", "the output leaves out",
                                    "--metric picks another, and a .flame file keeps all"};
constexpr Reason kOtherMetrics{Severity::note, "other-metrics", "the output shows one metric",
                               "--metric picks another"};

void report_other_metrics(const WriteContext& written, const std::vector<std::string>& others) {
  if (others.empty() || !written.view.metric.empty()) return;
  written.diagnostics.report(
      kOtherMetrics, {},
      fmt::format("{}, of a profile that also has {}", written.profile.metrics[written.metric].name,
                  join(others, ", ")));
}

}  // namespace

void report_losses(const WriteContext& written, Details lost, Details not_expected) {
  const Profile& profile = written.profile;
  const std::vector<std::string> metrics = unwritten_metrics(profile, written.written_metrics);
  if (!not_expected.empty() && (lost - not_expected).empty()) {
    return report_other_metrics(written, metrics);
  }
  // Only a writer finds these out, as it meets them.
  const Details had = profile.details + Details{Detail::fractions, Detail::negative_weights};
  std::vector<std::string_view> names = names_of_details(lost - (lost - had));
  const std::string metric_list =
      fmt::format("the metric{} {}", metrics.size() > 1 ? "s" : "", join(metrics, ", "));
  if (!metrics.empty()) names.emplace_back(metric_list);
  if (names.empty()) return;
  written.diagnostics.report(metrics.empty() ? kNotCarried : kMetricsNotCarried, {},
                             join(names, ", "));
}

}  // namespace flamekit
