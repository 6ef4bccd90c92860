#include "cli/recording/closing_lines.h"

#include "io/shell_words.h"
#include "model/waits.h"
#include "pipeline/captions.h"
#include "render/reports/heap.h"
#include "render/reports/waits.h"

namespace flamekit::cli {

Report closing_report(const LoadedProfile& loaded, const ViewOptions& view,
                      const Filters& filters) {
  constexpr size_t kRows = 5;
  if (loaded.profile.details.has(Detail::lifetimes)) {
    if (std::optional<Report> heap = heap_report(loaded.profile)) return *std::move(heap);
  }
  Report report = functions_report({.profile = loaded.profile,
                                    .view = view,
                                    .remarks = remarks_on(loaded),
                                    .granularity = filters.edit.granularity},
                                   TopOrder::self, kRows);
  std::erase_if(report.rows, [](const ReportRow& row) {
    return std::get<Weight>(row.cells.front().value).is_zero();  // it is only a caller
  });
  report.footnotes.clear();
  if (loaded.profile.find_metric(kOffWakeMetric)) {
    const ViewOptions of_waits{.metric = std::string(kOffWakeMetric)};
    report.appendices.push_back(waits_report({loaded.profile, of_waits}, TopOrder::total, kRows,
                                             /*has_each_wait=*/false));
  }
  return report;
}

std::string command_that_opens(const std::string& path, const OutputFormat& format) {
#ifdef __APPLE__
  const std::string opener = "open";
#else
  const std::string opener = "xdg-open";
#endif
  const std::string file = as_operand(path);
  if (format.name == "dot") return for_shell({"xdot", file});
  const bool is_for_browser = format.name == "svg" || (format.name == "html" &&
                                                       without_compression_extension(path) == path);
  return is_for_browser ? for_shell({opener, file}) : for_shell({"flamekit", "view", file});
}

}  // namespace flamekit::cli
