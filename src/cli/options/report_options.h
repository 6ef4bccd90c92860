// The options that say how a table of answers is spelled.
#pragma once

#include <optional>

#include "console/command_line.h"
#include "render/reports/report.h"

namespace flamekit::cli {

inline constexpr size_t kRowsForPeople = 25;

enum class ReportStyle : uint8_t { text, markdown, json, csv };

constexpr bool is_for_scripts(ReportStyle style) {
  return style == ReportStyle::json || style == ReportStyle::csv;
}

// A report's way out.
struct ReportDestination {
  bool is_terminal() const;
  void write(const Report& report) const;

  // True if the style has room for remarks, which then need no message of their own.
  bool shows_remarks() const { return style != ReportStyle::csv; }

  std::string path;
  ReportStyle style = ReportStyle::text;
  size_t most_rows = 0;
};

class ReportOptions {
 public:
  explicit ReportOptions(CommandLine& command_line,
                         const std::string& help_on_rows =
                             "Rows to show; 0 for all (default: 25, but all for scripts)");

  bool names_style() const { return style_.has_value(); }

  // Nothing if neither a flag nor the path's extension asks for a report. No path asks for text.
  std::optional<ReportDestination> choose(const std::string& path, const Arguments& inputs,
                                          size_t rows_for_people = kRowsForPeople) const;

  // For standard output, while something else goes to a file. It is text, unless it follows flags.
  ReportDestination screen(size_t rows_for_people, bool follows_flags) const;

 private:
  size_t rows_in(ReportStyle style, size_t rows_for_people) const;

  std::optional<ReportStyle> style_;
  std::optional<size_t> most_rows_;
};

}  // namespace flamekit::cli
