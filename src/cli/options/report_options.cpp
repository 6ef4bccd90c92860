#include "cli/options/report_options.h"

#include "base/text.h"
#include "cli/options/output_options.h"
#include "console/console.h"

namespace flamekit::cli {
namespace {

std::optional<ReportStyle> style_of_path(std::string_view path) {
  constexpr std::pair<std::string_view, ReportStyle> kExtensions[] = {
      {".txt", ReportStyle::text},
      {".md", ReportStyle::markdown},
      {".json", ReportStyle::json},
      {".csv", ReportStyle::csv}};
  if (path == kStandardStream || path.starts_with("/dev/")) return ReportStyle::text;
  for (const auto& [extension, style] : kExtensions) {
    if (to_lower(without_compression_extension(path)).ends_with(extension)) return style;
  }
  return std::nullopt;
}

}  // namespace

bool ReportDestination::is_terminal() const { return path == kStandardStream && output_terminal(); }

void ReportDestination::write(const Report& report) const {
  // An Output would not let our own colours through.
  if (style == ReportStyle::text && is_terminal())
    return print_result(as_text(report, *output_terminal()));
  Output output = Output::open(path);
  switch (style) {
    case ReportStyle::text: output.write(as_text(report, {})); break;
    case ReportStyle::markdown: output.write(as_markdown(report)); break;
    case ReportStyle::json: output.write(as_json(report)); break;
    case ReportStyle::csv: output.write(as_csv(report)); break;
  }
  output.finish();
}

ReportOptions::ReportOptions(CommandLine& command_line, const std::string& help_on_rows) {
  command_line.number("-n,--rows", help_on_rows, {0, 1e9}, [this](double rows) {
    most_rows_ = rows == 0 ? SIZE_MAX : static_cast<size_t>(rows);
  });
  command_line.flag("--json", "Write JSON, with exact numbers",
                    [this] { style_ = ReportStyle::json; });
  command_line.flag("--csv", "Write CSV, with exact numbers",
                    [this] { style_ = ReportStyle::csv; });
  command_line.flag("--markdown", "Write a Markdown table",
                    [this] { style_ = ReportStyle::markdown; });
}

std::optional<ReportDestination> ReportOptions::choose(const std::string& path,
                                                       const Arguments& inputs,
                                                       size_t rows_for_people) const {
  const std::string target(path.empty() ? kStandardStream : path);
  const std::optional<ReportStyle> style = style_ ? style_ : style_of_path(target);
  if (!style) return std::nullopt;
  refuse_to_replace_an_input(target, inputs);
  return ReportDestination{target, *style, rows_in(*style, rows_for_people)};
}

ReportDestination ReportOptions::screen(size_t rows_for_people, bool follows_flags) const {
  const ReportStyle style = follows_flags ? style_.value_or(ReportStyle::text) : ReportStyle::text;
  return {std::string(kStandardStream), style, rows_in(style, rows_for_people)};
}

size_t ReportOptions::rows_in(ReportStyle style, size_t rows_for_people) const {
  return most_rows_.value_or(is_for_scripts(style) ? SIZE_MAX : rows_for_people);
}

}  // namespace flamekit::cli
