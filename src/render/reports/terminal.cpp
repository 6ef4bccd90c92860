#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "model/units.h"
#include "names/shorten.h"
#include "render/reports/report.h"

namespace flamekit {
namespace {

constexpr size_t kGap = 2;

// Red and blue, as in the pictures: they differ in every kind of colour blindness.
std::string in_tone(std::string_view text, Tone tone, const TerminalStyle& style) {
  constexpr std::string_view kCodes[] = {"", "2", "1", "1;31", "1;34"};
  if (!style.has_color || tone == Tone::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<size_t>(tone)], text);
}

class TextLayout {
 public:
  TextLayout(const Report& report, const TerminalStyle& style) : report_(report), style_(style) {
    for (size_t i = 0; i < report.columns.size(); ++i) {
      if (report.columns[i].heading.empty()) continue;
      size_t width = 0;
      for (const ReportRow& row : report.rows)
        width = std::max(width, column_width(whole_text(row, i)));
      if (width > 0)
        shown_.push_back({i, std::max(width, column_width(report.columns[i].heading))});
    }
    fit_to_width();
  }

  std::string table() const {
    std::string text;
    for (const ReportRow& row : report_.rows) {
      const bool is_first = &row == &report_.rows.front();
      if (!row.caption.empty()) {
        text += "\n" +
                in_tone(cut_to_width(printable(row.caption), style_.width), Tone::strong, style_);
      }
      if (is_first || !row.caption.empty()) text += "\n" + line(nullptr);
      text += line(&row);
    }
    return text;
  }

 private:
  struct Shown {
    size_t index;
    size_t width;
  };

  bool stretches(const Shown& column) const {
    const ColumnKind kind = report_.columns[column.index].kind;
    return kind == ColumnKind::name || kind == ColumnKind::code;
  }

  // Names give way first, down to a width that still tells them apart; then the columns after them.
  void fit_to_width() {
    constexpr size_t kLeastNameWidth = 32;
    const auto name =
        std::ranges::find_if(shown_, [this](const Shown& column) { return stretches(column); });
    if (name == shown_.end()) return;
    const auto room = [&] {
      size_t others = 0;
      for (const Shown& column : shown_) others += stretches(column) ? 0 : column.width + kGap;
      return style_.width - std::min(style_.width, others);
    };
    while (room() < std::min(name->width, kLeastNameWidth) && !stretches(shown_.back()))
      shown_.pop_back();
    name->width = std::min(name->width, std::max(room(), kLeastNameWidth / 2));
  }

  std::string whole_text(const ReportRow& row, size_t index) const {
    const ColumnKind kind = report_.columns[index].kind;
    return (kind == ColumnKind::name ? row.guide : "") +
           printable(spell_for_people(row.cells[index], kind, report_.unit));
  }

  std::string fitted_text(const ReportRow& row, const Shown& column) const {
    const std::string text = whole_text(row, column.index);
    if (report_.columns[column.index].kind != ColumnKind::name)
      return cut_to_width(text, column.width);
    const size_t room = column.width - std::min(column.width, column_width(row.guide));
    return cut_to_width(row.guide + shortened_to_width(text.substr(row.guide.size()), room),
                        column.width);
  }

  // In a file or a pipe names stay whole, and a huge one must not push every other row apart.
  size_t aligned_width(const Shown& column) const {
    constexpr size_t kMostAligned = 80;
    return style_.width == TerminalStyle{}.width ? std::min(column.width, kMostAligned)
                                                 : column.width;
  }

  // The headings, if there is no row.
  std::string line(const ReportRow* row) const {
    std::string text;
    size_t owed = 0;  // no line ends in spaces
    for (const Shown& column : shown_) {
      const Column& shape = report_.columns[column.index];
      const std::string cell =
          row != nullptr ? fitted_text(*row, column) : std::string(shape.heading);
      const size_t edge = aligned_width(column);
      const size_t padding = edge - std::min(edge, column_width(cell));
      if (is_numeric(shape.kind)) owed += padding;
      if (!cell.empty()) {
        text.append(std::exchange(owed, 0), ' ');
        text += in_tone(cell, row != nullptr ? row->cells[column.index].tone : Tone::faint, style_);
      }
      owed += kGap + (is_numeric(shape.kind) ? 0 : padding);
    }
    return text + "\n";
  }

  const Report& report_;
  const TerminalStyle& style_;
  std::vector<Shown> shown_;
};

}  // namespace

std::string spell_for_people(const Cell& cell, ColumnKind kind, std::string_view unit) {
  if (const auto* text = std::get_if<std::string>(&cell.value)) return *text;
  if (const auto* fraction = std::get_if<double>(&cell.value)) {
    if (*fraction == 0) return "0";
    const std::string_view sign = *fraction < 0 ? "-" : kind == ColumnKind::share_change ? "+" : "";
    // One decimal, so that the points line up.
    return std::abs(*fraction) < 0.0005 ? "<0.1%"
                                        : fmt::format("{}{:.1f}%", sign, 100 * std::abs(*fraction));
  }
  const auto* weight = std::get_if<Weight>(&cell.value);
  if (weight == nullptr) return "";
  if (kind == ColumnKind::number || weight->is_zero()) return weight->to_string();
  // The preface names a unit that is only a noun, so the rows need not.
  const bool is_measure = unit == units::kNanoseconds || unit == units::kBytes;
  return (kind == ColumnKind::change && *weight > Weight() ? "+" : "") +
         format_quantity(*weight, is_measure ? unit : units::kCount);
}

std::string as_text(const Report& report, const TerminalStyle& style) {
  std::string text;
  for (const std::string& line : report.preface) {
    text += in_tone(printable(line), text.empty() ? Tone::strong : Tone::plain, style) + "\n";
  }
  text += TextLayout(report, style).table();
  if (!report.footnotes.empty()) text += "\n";
  for (const std::string& line : report.footnotes)
    text += in_tone(printable(line), Tone::faint, style) + "\n";
  return text;
}

}  // namespace flamekit
