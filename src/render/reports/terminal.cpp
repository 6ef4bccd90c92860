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

// A file or a pipe has no edge, but whoever reads it has a window.
constexpr size_t kWidthOfFiles = 132;

// For a module, which may be a whole URL.
constexpr size_t kMostTextWidth = 40;

// `name in file: costs`. The costs stay.
std::string fitted_caption(std::string_view caption, size_t width) {
  const std::string_view costs = caption.substr(std::min(caption.rfind(": "), caption.size()));
  const std::string_view subject = caption.substr(0, caption.size() - costs.size());
  const size_t room = std::max(width - std::min(width, column_width(costs)), width / 3);
  return cut_to_width(shortened_to_width(subject, room).append(costs), width);
}

// A deep branch of a tree loses its outer lines, so that its names keep half of their column.
std::string fitted_guide(std::string_view guide, size_t width) {
  const size_t most = std::max<size_t>(width / 2, 2);
  size_t columns = column_width(guide);
  if (columns <= most) return std::string(guide);
  for (; columns >= most; --columns) take_character(guide);
  return "…" + std::string(guide);
}

// Red and blue, as in the pictures: they differ in every kind of colour blindness.
std::string in_tone(std::string_view text, Tone tone, const TerminalStyle& style) {
  constexpr std::string_view kCodes[] = {"", "2", "1", "1;31", "1;34", "36"};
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
      if (report.columns[i].kind == ColumnKind::text) width = std::min(width, kMostTextWidth);
      if (width > 0 || (report.columns[i].kind == ColumnKind::value))
        shown_.push_back({i, std::max(width, column_width(report.columns[i].heading))});
    }
    fit_to_width();
  }

  // The widest give way first, down to a width that still says something. Returns true if any did.
  bool cut_values() {
    static constexpr size_t kLeastValueWidth = 12;
    size_t total = 0;
    for (const Shown& column : shown_) total += column.width + kGap;
    const auto slack = [this](const Shown& column) {
      const bool is_value = report_.columns[column.index].kind == ColumnKind::value;
      return is_value ? column.width - std::min(column.width, kLeastValueWidth) : 0;
    };
    bool has_cut = false;
    for (; total > style_.width + kGap; --total) {
      Shown& widest = *std::ranges::max_element(shown_, {}, slack);
      if (slack(widest) == 0) break;
      --widest.width;
      has_cut = true;
    }
    return has_cut;
  }

  bool shortens_names() const { return shortens_names_; }

  std::string table() const {
    std::string text;
    for (const ReportRow& row : report_.rows) {
      const bool is_first = &row == &report_.rows.front();
      if (!row.caption.empty()) {
        text += "\n" +
                in_tone(fitted_caption(printable(row.caption), style_.width), Tone::strong, style_);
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
    size_t padded_width = SIZE_MAX;  // if its cells turn out narrower
  };

  bool stretches(const Shown& column) const {
    const ColumnKind kind = report_.columns[column.index].kind;
    return kind == ColumnKind::name || kind == ColumnKind::code;
  }

  // Names give way first, down to a width that still tells them apart; then the columns after them.
  // Of several names, the widest gives way first.
  void fit_to_width() {
    constexpr size_t kLeastNameWidth = 32;
    std::vector<Shown*> names;
    size_t wanted = 0;
    for (Shown& column : shown_) {
      if (!stretches(column)) continue;
      names.push_back(&column);
      wanted += column.width;
    }
    if (names.empty()) return;
    const auto room = [&] {
      size_t others = kGap * (names.size() - 1);
      for (const Shown& column : shown_) others += stretches(column) ? 0 : column.width + kGap;
      return style_.width - std::min(style_.width, others);
    };
    while (room() < std::min(wanted, kLeastNameWidth) && !stretches(shown_.back()))
      shown_.pop_back();
    size_t rest = std::max(room(), kLeastNameWidth / 2);
    std::ranges::stable_sort(names, {}, &Shown::width);
    for (size_t i = 0; i < names.size(); ++i) {
      narrow(*names[i], rest / (names.size() - i));
      rest -= names[i]->width;
    }
  }

  void narrow(Shown& name, size_t width) {
    if (width >= name.width) return;
    name.width = width;
    if (report_.columns[name.index].kind != ColumnKind::name) return;
    shortens_names_ = true;

    // A shortened name is often far shorter than it has to be.
    size_t widest = column_width(report_.columns[name.index].heading);
    for (const ReportRow& row : report_.rows)
      widest = std::max(widest, column_width(fitted_text(row, name)));
    name.padded_width = std::min(widest, width);
  }

  std::string whole_text(const ReportRow& row, size_t index) const {
    const ColumnKind kind = report_.columns[index].kind;
    return (kind == ColumnKind::name ? row.guide : "") +
           printable(spell_for_people(row.cells[index], kind, report_.unit));
  }

  std::string fitted_text(const ReportRow& row, const Shown& column) const {
    std::string text = whole_text(row, column.index);
    if (report_.columns[column.index].kind != ColumnKind::name)
      return cut_to_width(text, column.width);
    if (column_width(text) <= column.width) return text;
    const std::string guide = fitted_guide(row.guide, column.width);
    const size_t room = column.width - std::min(column.width, column_width(guide));
    return cut_to_width(guide + shortened_to_width(text.substr(row.guide.size()), room),
                        column.width);
  }

  // The headings, if there is no row.
  std::string line(const ReportRow* row) const {
    std::string text;
    size_t owed = 0;  // no line ends in spaces
    for (const Shown& column : shown_) {
      const Column& shape = report_.columns[column.index];
      const std::string cell = row != nullptr
                                   ? fitted_text(*row, column)
                                   : cut_to_width(printable(shape.heading), column.width);
      const size_t edge = std::min(column.width, column.padded_width);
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
  bool shortens_names_ = false;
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
  if (const auto* real = std::get_if<Real>(&cell.value)) {
    return fmt::format("{:.15g}", real->value);  // further digits are only the noise of sums
  }
  const auto* weight = std::get_if<Weight>(&cell.value);
  if (weight == nullptr) return "";
  if (kind >= ColumnKind::number || weight->is_zero()) return weight->to_string();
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
  const bool is_file = style.width == TerminalStyle{}.width;
  const TerminalStyle bounded{is_file ? kWidthOfFiles : style.width, style.has_color};
  TextLayout layout(report, bounded);
  std::vector<std::string> footnotes = report.footnotes;
  if (!is_file && layout.cut_values()) {
    footnotes.emplace_back("Long values are cut; a file or a pipe gets them whole");
  }
  text += layout.table();
  for (const Report& appendix : report.appendices) text += TextLayout(appendix, bounded).table();
  if (text.starts_with('\n')) text.erase(0, 1);
  if (is_file && layout.shortens_names()) {
    footnotes.emplace_back("Long names are shortened; --csv and --json have them whole");
  }
  if (!footnotes.empty()) text += "\n";
  for (const std::string& line : footnotes)
    text += in_tone(printable(line), Tone::faint, style) + "\n";
  return text;
}

}  // namespace flamekit
