#include "cli/querying/answers.h"

#include <fmt/format.h>

#include "io/output.h"
#include "model/units.h"

namespace flamekit::cli {
namespace {

Cell cell_of(const query::Value& value, bool is_for_people) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return {Weight(*whole)};
  if (const auto* real = std::get_if<double>(&value)) return {Real{*real}};
  if (const auto* text = std::get_if<std::string_view>(&value)) return {std::string(*text)};
  return is_for_people ? Cell{"null", Tone::faint} : Cell{};
}

ReportRow row_of(const query::Statement& statement, bool is_for_people) {
  ReportRow row;
  row.cells.reserve(statement.columns().size());
  for (size_t i = 0; i < statement.columns().size(); ++i) {
    row.cells.push_back(cell_of(statement.at(i), is_for_people));
  }
  return row;
}

Report headings_of(const query::Statement& statement) {
  Report report;
  for (const std::string& name : statement.columns()) {
    const std::string_view shown = name.empty() ? std::string_view("?") : name;
    report.columns.push_back({shown, shown, ColumnKind::number});
  }
  return report;
}

Report table_for_people(query::Statement& statement, size_t most_rows) {
  Report report = headings_of(statement);
  while (statement.step()) {
    if (report.rows.size() == most_rows) {
      report.footnotes.push_back(
          fmt::format("These are the first {} rows; --rows 0 shows all", most_rows));
      break;
    }
    report.rows.push_back(row_of(statement, true));
    for (size_t i = 0; i < report.columns.size(); ++i) {
      if (std::holds_alternative<std::string_view>(statement.at(i))) {
        report.columns[i].kind = ColumnKind::value;
      }
    }
  }
  if (report.rows.empty()) report.preface.emplace_back("No rows");
  return report;
}

// Row by row, as a result can be far larger than its profile.
template <class Speller>
void stream_for_scripts(query::Statement& statement, size_t most_rows, Output& output) {
  const Report headings = headings_of(statement);
  Speller speller(headings);
  output.write(speller.start());
  for (size_t count = 0; count < most_rows && statement.step(); ++count) {
    output.write(speller.row(row_of(statement, false)));
  }
  output.write(speller.end());
}

void write_result(query::Statement& statement, const ReportDestination& destination,
                  Output& output) {
  const size_t most = destination.most_rows;
  switch (destination.style) {
    case ReportStyle::csv: return stream_for_scripts<CsvSpeller>(statement, most, output);
    case ReportStyle::json: return stream_for_scripts<JsonSpeller>(statement, most, output);
    case ReportStyle::markdown: return output.write(as_markdown(table_for_people(statement, most)));
    case ReportStyle::text: return output.write(as_text(table_for_people(statement, most), {}));
  }
}

}  // namespace

void answer(query::Database& database, query::Script script, const ReportDestination& destination,
            Console& console) {
  const bool is_in_color = destination.style == ReportStyle::text && destination.is_terminal();
  Output output = Output::open(destination.path);
  bool is_first = true;
  while (std::optional<query::Statement> statement = database.prepare(script)) {
    if (statement->columns().empty()) {
      statement->step();
      continue;
    }
    const bool needs_gap =
        !std::exchange(is_first, false) && destination.style != ReportStyle::json;
    if (is_in_color) {
      if (needs_gap) print_result("\n");
      destination.write(table_for_people(*statement, destination.most_rows));
    } else {
      if (needs_gap) output.write("\n");
      write_result(*statement, destination, output);
    }
    console.report(database.remarks_on(*statement));
  }
  output.finish();
}

}  // namespace flamekit::cli
