#include "cli/recording/closing_lines.h"

#include "io/shell_words.h"
#include "pipeline/captions.h"
#include "render/reports/top.h"

namespace flamekit::cli {

Report hottest_functions(const LoadedProfile& loaded, const ViewOptions& view) {
  constexpr size_t kRows = 5;
  Report report =
      functions_report({loaded.profile, view, "", remarks_on(loaded)}, TopOrder::self, kRows);
  std::erase_if(report.rows, [](const ReportRow& row) {
    return std::get<Weight>(row.cells.front().value).is_zero();  // it is only a caller
  });
  report.footnotes.clear();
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
