#include "cli/querying/answers.h"

#include <fmt/format.h>

#include "io/output.h"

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

// Columns are as wide as their widest value, so a long result comes as several tables.
template <class Show>
void for_each_page(query::Statement& statement, size_t most_rows, const Show& show) {
  constexpr size_t kRowsOfAPage = 10'000;
  Report page = headings_of(statement);
  size_t count = 0;
  for (; statement.step(); ++count) {
    if (count == most_rows) {
      page.footnotes.push_back(fmt::format("There are more rows than {}; -n 0 shows all", count));
      break;
    }
    if (page.rows.size() == kRowsOfAPage) show(std::exchange(page, headings_of(statement)));
    page.rows.push_back(row_of(statement, true));
    for (size_t i = 0; i < page.columns.size(); ++i) {
      if (std::holds_alternative<std::string_view>(statement.at(i))) {
        page.columns[i].kind = ColumnKind::value;
      }
    }
  }
  if (count == 0) page.preface.emplace_back("No rows");
  show(page);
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

class ResultWriter {
 public:
  explicit ResultWriter(const ReportDestination& destination)
      : destination_(destination), output_(Output::open(destination.path)) {}

  void write(query::Statement& statement) {
    const size_t most = destination_.most_rows;
    if (destination_.style == ReportStyle::json) {
      stream_for_scripts<JsonSpeller>(statement, most, output_);
    } else if (destination_.style == ReportStyle::csv) {
      output_.write(take_gap());
      stream_for_scripts<CsvSpeller>(statement, most, output_);
    } else {
      for_each_page(statement, most, [this](const Report& page) { write_page(page); });
    }
  }

  void finish() { output_.finish(); }

 private:
  std::string_view take_gap() { return std::exchange(gap_, "\n"); }

  void write_page(const Report& page) {
    if (destination_.style == ReportStyle::text && destination_.is_terminal()) {
      print_result(take_gap());
      return destination_.write(page);
    }
    output_.write(take_gap());
    output_.write(destination_.style == ReportStyle::text ? as_text(page, {}) : as_markdown(page));
  }

  const ReportDestination& destination_;
  Output output_;
  std::string_view gap_;
};

}  // namespace

void answer(query::Database& database, query::Script script, const ReportDestination& destination,
            Console& console) {
  ResultWriter results(destination);
  while (std::optional<query::Statement> statement = database.prepare(script)) {
    if (statement->columns().empty()) {
      statement->step();
    } else {
      results.write(*statement);
    }
    console.report(database.remarks_on(*statement));
  }
  results.finish();
}

}  // namespace flamekit::cli
