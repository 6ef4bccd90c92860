#include "formats/apple/instruments/columns.h"

namespace flamekit::instruments {
namespace {

std::optional<size_t> symbol_column(const TableLayout& layout) {
  return layout.column({"symbol name", "symbol names"});
}

bool is_header(const TableLayout& layout) {
  return layout.columns.size() > 1 && symbol_column(layout);
}

// Other tools have a Weight or a Count too, but not these.
bool is_header_without_names(const TableLayout& layout) {
  return layout.column({"running time", "running time (ms)", "self weight", "self (ms)",
                        "self cycles", "self bytes", "bytes used", "# samples", "# self",
                        "self # samples"}) ||
         layout.columns == Cells{"weight"};
}

// `2.45 s  49.7%`, and a name after it unless that column is missing.
bool is_row(const TableLayout& layout) {
  const Cells& cells = layout.columns;
  return cells.size() > 1 && cells.front().ends_with('%') && parse_measure(cells.front(), {}) &&
         layout.delimiter != '|';
}

bool is_figure(std::string_view cell) {
  return cell == "-" || parse_measure(cell, {}) ||
         consists_of(cell, [](char c) { return is_digit(c) || c == '.' || c == ','; });
}

// Without a header, the columns are taken to be the default ones.
Cells usual_columns(const Cells& row) {
  const bool is_bytes = parse_measure(row.front(), {}).value_or(Measure()).unit == units::kBytes;
  Cells columns{"weight"};
  if (is_figure(row.back())) return columns;
  if (row.size() > 2 && !row[1].empty()) {
    columns.emplace_back(is_bytes && !parse_measure(row[1], {}) && row[1] != "-" ? "count"
                                                                                 : "self weight");
  }
  if (row.size() > columns.size() + 1 && row[columns.size()].empty()) columns.emplace_back("");
  columns.emplace_back("symbol name");
  return columns;
}

std::vector<Cells> first_rows(std::string_view head, const TableLayout& layout) {
  constexpr size_t kRows = 50;
  for (uint64_t line = layout.header_is_a_row ? 1 : 0; line < layout.header_line; ++line)
    take_line(head);
  std::vector<Cells> rows;
  while (!head.empty() && rows.size() < kRows) {
    Cells cells = split_cells(take_line(head), layout.delimiter);
    if (cells.size() >= layout.columns.size()) rows.push_back(std::move(cells));
  }
  return rows;
}

// `Weight` is time, cycles or bytes, as its cells show.
MetricColumns weight_columns(const TableLayout& layout, const std::vector<Cells>& rows) {
  MetricColumns weight{
      .unit = units::kNanoseconds,
      .total = layout.column(
          {"weight", "running time", "running time (ms)", "cycles", "bytes used", "bytes"}),
      .self = layout.column({"self weight", "self (ms)", "self", "self cycles", "self bytes"})};
  for (const Cells& row : rows) {
    if (!weight.total && !weight.self) break;
    const auto measure =
        parse_measure(row[weight.total.value_or(weight.self.value_or(0))], layout.numbers);
    if (!measure) continue;
    weight.unit = measure->unit;
    break;
  }
  weight.name = weight.unit == units::kNanoseconds ? "time" : weight.unit;
  return weight;
}

// In an inverted tree the first row's weight is all its own, and yet it has a child with weight.
bool looks_inverted(const Columns& columns, const std::vector<Cells>& rows) {
  const MetricColumns& metric = columns.metrics.front();
  if (!metric.total || !metric.self || metric.is_count) return false;
  const auto figure = [&](size_t row, size_t column) {
    return parse_measure(rows[row][column], columns.layout.numbers, kBareUnit)
        .value_or(Measure())
        .figure;
  };
  const auto is_parent = [&](size_t row) {
    const size_t symbol = columns.symbol.value_or(0);
    return indentation(rows[row + 1][symbol]) > indentation(rows[row][symbol]);
  };
  for (size_t row = 0; row + 1 < rows.size(); ++row) {
    const Figure total = figure(row, *metric.total);
    const Figure self = figure(row, *metric.self);
    const Figure child = figure(row + 1, *metric.total);
    if (self.value.is_zero()) continue;
    return is_parent(row) &&
           (total.value - self.value).magnitude() <= total.rounding + self.rounding &&
           child.value > total.rounding + self.rounding + child.rounding;
  }
  return false;
}

}  // namespace

std::optional<Columns> Columns::find(std::string_view head) {
  std::optional<TableLayout> layout = TableLayout::find_header(head, is_header);
  if (!layout) layout = TableLayout::find_header(head, is_header_without_names);
  if (!layout) {
    layout = TableLayout::find(head, is_row);
    if (!layout) return std::nullopt;
    layout->columns = usual_columns(layout->columns);
    layout->header_is_a_row = true;
  }
  if (!symbol_column(*layout)) return Columns{*layout};
  const std::vector<Cells> rows = first_rows(head, *layout);
  Columns columns{*layout, symbol_column(*layout),
                  layout->column({"library", "binary", "binary name"})};
  for (const MetricColumns& metric :
       {weight_columns(*layout, rows),
        {units::kSamples, units::kSamples, true, layout->column({"# samples"}),
         layout->column({"# self", "self # samples"})},
        {units::kCount, units::kCount, true, layout->column({"count"}),
         layout->column({"self count"})}}) {
    if (metric.total || metric.self) columns.metrics.push_back(metric);
  }
  columns.is_inverted = !columns.metrics.empty() && looks_inverted(columns, rows);
  return columns;
}

}  // namespace flamekit::instruments
