// JSON and CSV: exact numbers in the base unit, and shares as fractions.
#include <fmt/format.h>

#include <cmath>

#include "base/json_writer.h"
#include "base/text.h"
#include "base/unicode.h"
#include "render/reports/report.h"

namespace flamekit {
namespace {

// Null for text, and for nothing.
std::optional<std::string> literal_of(const Cell& cell) {
  if (const auto* weight = std::get_if<Weight>(&cell.value)) return weight->to_string();
  if (const auto* flag = std::get_if<bool>(&cell.value)) return *flag ? "true" : "false";
  if (const auto* real = std::get_if<Real>(&cell.value)) {
    // JSON has no infinity, but this reads as one.
    if (std::isinf(real->value)) return real->value < 0 ? "-9e999" : "9e999";
    return fmt::to_string(real->value);
  }
  const auto* fraction = std::get_if<double>(&cell.value);
  if (fraction == nullptr) return std::nullopt;
  return Weight::from_double(std::round(*fraction * 1e6) / 1e6).to_string();
}

void write_cell(JsonWriter& json, std::string_view key, const Cell& cell) {
  json.key(key);
  const auto* text = std::get_if<std::string>(&cell.value);
  text != nullptr ? json.string(*text) : json.literal(literal_of(cell).value_or("null"));
}

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string csv_field(const Cell& cell) {
  const auto* raw = std::get_if<std::string>(&cell.value);
  if (raw == nullptr) return literal_of(cell).value_or("");
  std::string text = printable(*raw);
  if (starts_with_any(trim_left(text), {"=", "+", "-", "@"})) text.insert(0, "'");
  return text.find_first_of(",;\"") == kNotFound ? text
                                                 : '"' + replace_all(text, "\"", "\"\"") + '"';
}

template <class Speller>
std::string spelled_by(Speller speller, const Report& report) {
  std::string text = speller.start();
  for (const ReportRow& row : report.rows) text += speller.row(row);
  return text + speller.end();
}

}  // namespace

std::string JsonSpeller::start() {
  json_.begin_object();
  if (!report_.unit.empty()) json_.key("unit").string(report_.unit);
  for (const auto& [key, cell] : report_.facts) write_cell(json_, key, cell);
  return json_.key("rows").begin_array().take();
}

std::string JsonSpeller::row(const ReportRow& row) {
  json_.begin_object();
  for (size_t i = 0; i < report_.columns.size(); ++i) {
    if (!report_.columns[i].key.empty()) write_cell(json_, report_.columns[i].key, row.cells[i]);
  }
  return json_.end_object().take();
}

std::string JsonSpeller::end() { return json_.end_array().end_object().take() + "\n"; }

std::string CsvSpeller::start() const {
  ReportRow keys;
  for (const Column& column : report_.columns) {
    keys.cells.emplace_back().value.emplace<std::string>(column.key);
  }
  return row(keys);
}

std::string CsvSpeller::row(const ReportRow& row) const {
  std::string line;
  std::string_view separator;
  for (size_t i = 0; i < report_.columns.size(); ++i) {
    if (report_.columns[i].key.empty()) continue;
    line.append(std::exchange(separator, ",")).append(csv_field(row.cells[i]));
  }
  return line += '\n';
}

std::string as_json(const Report& report) { return spelled_by(JsonSpeller(report), report); }
std::string as_csv(const Report& report) { return spelled_by(CsvSpeller(report), report); }

}  // namespace flamekit
