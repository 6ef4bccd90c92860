// A table of answers, made once and then spelled for a terminal, for Markdown, or for a script.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "base/json_writer.h"
#include "model/weight.h"

namespace flamekit {

enum class ColumnKind : uint8_t {
  amount,        // a Weight in the report's unit
  change,        // likewise, with its sign
  share,         // a fraction
  share_change,  // likewise, with its sign
  number,        // a Weight without a unit
  name,          // a function's: shortened to fit
  code,          // a line of source: cut to fit
  text,
  value,  // of a query: whole, unless a terminal is too narrow
};

// People get the columns that have a heading, and scripts those that have a key.
struct Column {
  std::string_view key;
  std::string_view heading;
  ColumnKind kind = ColumnKind::text;
};

enum class Tone : uint8_t { plain, faint, strong, worse, better, quoted };

// A share of this size stands out.
inline constexpr double kNotableShare = 0.05;

// A number that is not exact. A bare double is a share.
struct Real {
  double value;
};

struct Cell {
  std::variant<std::monostate, std::string, Weight, double, bool, Real> value;
  Tone tone = Tone::plain;
};

struct ReportRow {
  std::vector<Cell> cells;

  // For people only.
  std::string guide;    // the lines of a tree, before the name
  std::string caption;  // starts a new part of the table
};

struct Fact {
  std::string_view key;
  Cell cell;
};

struct Report {
  std::string unit;
  std::vector<std::string> preface;  // for people; the first is the headline
  bool leads_with_answer = false;    // which Markdown then sets in bold
  std::vector<Fact> facts;           // the same for JSON
  std::vector<Column> columns;
  std::vector<ReportRow> rows;
  std::vector<Report> appendices;  // further tables for people, of which only the rows count
  std::vector<std::string> footnotes;
};

struct TerminalStyle {
  size_t width = SIZE_MAX;
  bool has_color = false;
};

std::string as_text(const Report& report, const TerminalStyle& style);
std::string as_markdown(const Report& report);
std::string as_json(const Report& report);
std::string as_csv(const Report& report);

// The same two a row at a time, for rows that are not in the report.
class JsonSpeller {
 public:
  explicit JsonSpeller(const Report& report) : report_(report) {}

  std::string start();
  std::string row(const ReportRow& row);
  std::string end();

 private:
  const Report& report_;
  JsonWriter json_;
};

class CsvSpeller {
 public:
  explicit CsvSpeller(const Report& report) : report_(report) {}

  std::string start() const;
  std::string row(const ReportRow& row) const;
  static std::string end() { return ""; }

 private:
  const Report& report_;
};

// `1.24 s`, `+12.5%`. Not yet safe for any output.
std::string spell_for_people(const Cell& cell, ColumnKind kind, std::string_view unit);

constexpr bool is_numeric(ColumnKind kind) { return kind <= ColumnKind::number; }

}  // namespace flamekit
