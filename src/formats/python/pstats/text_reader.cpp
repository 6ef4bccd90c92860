// The table that `python -m cProfile` and `Stats.print_stats` print. It has no callers.
//
//            214 function calls (207 primitive calls) in 0.002 seconds
//
//      ncalls  tottime  percall  cumtime  percall filename:lineno(function)
//         8/1    0.001    0.000    0.002    0.002 job.py:3(walk)
#include <fmt/format.h>

#include "formats/python/pstats/reader.h"
#include "formats/shared/frames/code_places.h"
#include "formats/shared/frames/python_frame.h"
#include "io/line_reader.h"

namespace flamekit::pstats {
namespace {

constexpr std::string_view kLastColumn = "filename:lineno(function)";

constexpr Reason kNoCallers{Severity::note, "pstats-flat",
                            "a printed table has no callers, and rounds times to milliseconds",
                            "for stacks, record with python -m cProfile -o FILE"};
constexpr Reason kBadRow{Severity::skipped, "pstats-bad-row", "skipped a row that cannot be read",
                         "keep the table apart from the program's output"};

struct TableRow {
  Weight time;
  Weight calls;
  std::string_view function;
};

bool is_column_row(std::string_view line) {
  return line.ends_with(kLastColumn) && take_word(line) == "ncalls";
}

// A function without calls has blanks for its times per call.
std::optional<TableRow> parse_row(std::string_view line) {
  std::string_view counts = take_word(line);
  const auto calls = parse_integer<int64_t>(take_until(counts, '/'));
  const auto time = calls ? Weight::parse(take_word(line), 9) : std::nullopt;
  if (!time) return std::nullopt;
  for (int column = 0; column < 3; ++column) {
    std::string_view rest = line;
    if (consists_of(take_word(rest), [](char c) { return is_digit(c) || c == '.' || c == '-'; }))
      line = rest;
  }
  const size_t open = find_opening(line, '(', ')');
  const bool has_place = open != kNotFound && open > 0 && is_digit(line[open - 1]);
  if (!has_place && !line.ends_with('}')) return std::nullopt;
  return TableRow{*time, Weight(std::max<int64_t>(*calls, 0)), trim(line)};
}

// `job.py:3(walk)`, or `{len}` for the builtin that a dump calls `<len>`.
FrameId make_frame(ProfileBuilder& profile, std::string_view text) {
  if (std::string_view name = text; take_prefix(name, "{") && take_suffix(name, "}")) {
    return profile.frame({.name = fmt::format("<{}>", name), .verbatim = text});
  }
  const auto parts = split_last_brackets(text, '(', ')');
  if (!parts) return profile.frame({.name = text});
  PythonPlace place{parts->inside, parts->before};
  place.first_line = take_line_number(place.file).value_or(0);
  place.verbatim = text;
  return profile.symbol_frame(python_frame(place));
}

class TableReader {
 public:
  explicit TableReader(ReadContext& context)
      : context_(context),
        profile_(context.profile),
        lines_(context.input),
        table_(profile_.table({profile_.metric("time", units::kNanoseconds),
                               profile_.metric("calls", units::kCount)})) {}

  void read() {
    while (const auto line = lines_.next()) read_line(trim(*line));
    if (context_.lines.used == 0) context_.fail({}, "found no table that starts with `ncalls`");
    context_.diagnostics.report(kNoCallers);
  }

 private:
  struct Listed {
    StackId stack;
    uint64_t run;  // the latest that it was counted for
  };

  void read_line(std::string_view line) {
    if (line.empty()) return;
    if (const auto row = is_in_table_ ? parse_row(line) : std::nullopt) return add(*row);
    if (is_column_row(line)) {
      is_in_table_ = true;
      ++context_.lines.used;
    } else if (contains(line, " function calls ")) {
      // One run is often printed several times, in different orders.
      if (line != title_) ++run_;
      title_ = line;
      is_in_table_ = false;
    } else if (is_in_table_ && is_digit(line.front()) && lines_.number() == last_row_ + 1) {
      context_.diagnostics.report(lines_.is_unterminated() ? kCutOff : kBadRow,
                                  Place::line(lines_.number()), excerpt(line));
    } else if (title_.empty() && !is_in_table_ && !context_.diagnostics.has(kPreamble)) {
      // The program's own output comes first, however long, and casts no doubt on the table.
      context_.diagnostics.report(kPreamble, Place::line(lines_.number()));
    } else if (!title_.empty() || is_in_table_) {
      ++context_.lines.passed_over;
    }
  }

  void add(const TableRow& row) {
    ++context_.lines.used;
    last_row_ = lines_.number();
    const StringId id = texts_.intern(row.function);
    if (index_of(id) == listed_.size()) {
      listed_.add({profile_.stack(kEmptyStack, make_frame(profile_, row.function)), 0});
    }
    if (std::exchange(listed_[id].run, run_) == run_) return;
    const Weight weights[] = {row.time, row.calls};
    profile_.add(table_, {listed_[id].stack}, weights);
  }

  ReadContext& context_;
  ProfileBuilder& profile_;
  LineReader lines_;
  TableId table_;
  StringTable texts_;
  IdVector<StringId, Listed> listed_{1};
  std::string title_;
  uint64_t run_ = 1;
  uint64_t last_row_ = 0;
  bool is_in_table_ = false;
};

Confidence recognise_table(std::string_view head) {
  const size_t at = head.find(kLastColumn);
  if (at == kNotFound) return Confidence::none;
  std::string_view rest = head.substr(head.rfind('\n', at) + 1);
  return is_column_row(trim(take_line(rest))) ? Confidence::certain : Confidence::none;
}

void read_table(ReadContext& context) { TableReader(context).read(); }

}  // namespace

const Reader kTextReader{recognise_table, read_table};

}  // namespace flamekit::pstats
