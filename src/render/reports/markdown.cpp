#include "base/text.h"
#include "base/unicode.h"
#include "render/reports/report.h"

namespace flamekit {
namespace {

// Prose may hold a name from a profile, which must not become a link, a tag or a mention.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    if (contains("\\`*_[]<>&|#!~$@:", {&c, 1})) safe += '\\';
    safe += c;
  }
  return replace_all(safe, "\\: ", ": ");  // before a space, a colon starts no link or emoji
}

// The fence is longer than any run of backticks inside it. In a table, a bar ends even code.
std::string code_span(std::string_view text) {
  if (trim(text).empty()) return "";
  std::string fence = "`";
  while (contains(text, fence)) fence += '`';
  const std::string padding = fence.size() > 1 || text.ends_with('\\') ? " " : "";
  return fence + padding + replace_all(printable(text), "|", "\\|") + padding + fence;
}

std::string markdown_cell(const Report& report, const ReportRow& row, size_t index) {
  const ColumnKind kind = report.columns[index].kind;
  const Cell& cell = row.cells[index];
  const std::string text = spell_for_people(cell, kind, report.unit);
  if (kind == ColumnKind::name) return replace_all(row.guide, " ", "&nbsp;") + code_span(text);
  if (kind == ColumnKind::code) return code_span(text);
  const bool stands_out = !text.empty() && (cell.tone == Tone::worse || cell.tone == Tone::better);
  return stands_out ? "**" + escaped(text) + "**" : escaped(text);
}

std::string markdown_table(const Report& report) {
  std::string text;
  const auto add_line = [&](const auto& cell_at) {
    for (size_t i = 0; i < report.columns.size(); ++i) {
      if (!report.columns[i].heading.empty()) text += "| " + cell_at(i) + " ";
    }
    text += "|\n";
  };
  for (const ReportRow& row : report.rows) {
    const bool is_first = &row == &report.rows.front();
    if (!row.caption.empty()) text += (is_first ? "" : "\n") + code_span(row.caption) + "\n\n";
    if (is_first || !row.caption.empty()) {
      add_line([&](size_t i) { return escaped(report.columns[i].heading); });
      add_line([&](size_t i) {
        return std::string(is_numeric(report.columns[i].kind) ? "--:" : "---");
      });
    }
    add_line([&](size_t i) { return markdown_cell(report, row, i); });
  }
  return text;
}

}  // namespace

std::string as_markdown(const Report& report) {
  std::string text;
  for (const std::string& line : report.preface) {
    const std::string bold = text.empty() && report.leads_with_answer ? "**" : "";
    text.append(bold).append(escaped(line)).append(bold).append("\n\n");
  }
  text += markdown_table(report);
  for (const Report& appendix : report.appendices)
    text += (text.ends_with("\n\n") ? "" : "\n") + markdown_table(appendix);
  for (const std::string& line : report.footnotes) text += "\n" + escaped(line) + "\n";
  return text;
}

}  // namespace flamekit
