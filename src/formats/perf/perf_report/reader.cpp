#include "formats/perf/perf_report/reader.h"

#include <utility>

#include "formats/perf/perf_report/section.h"
#include "io/line_reader.h"

namespace flamekit::perf_report {
namespace {

constexpr Reason kUnknownLine{
    Severity::skipped, "perf-report-unknown-line",
    "skipped a line that is neither a row nor a chain",
    "run perf report --stdio --no-children -n -g folded,0,caller,count -s comm"};

// Columns are two or more spaces apart; a single space is part of a name.
std::vector<std::string_view> split_columns(std::string_view line) {
  std::vector<std::string_view> cells;
  for (const std::string_view cell : split(line, "  ")) {
    if (!trim(cell).empty()) cells.push_back(trim(cell));
  }
  return cells;
}

std::optional<Weight> parse_percent(std::string_view text) {
  return take_suffix(text, "%") ? Weight::parse(replace_all(text, ",", ".")) : std::nullopt;
}

bool is_row(std::string_view line) {
  return line.starts_with(' ') && parse_percent(take_word(line)).has_value();
}

bool is_chain(std::string_view line) {
  if (line.empty() || !is_digit(line.front())) return false;
  const std::string_view value = take_word(line);
  return (Weight::parse(value) || parse_percent(value)) && !trim(line).empty();
}

bool is_column_header(std::string_view comment) {
  // Prose has one space after a word.
  return starts_with_any(comment, {"Overhead  ", "Children  "}) || comment == "Overhead";
}

// The least count that perf would not print as `text`, less one.
std::optional<Weight> most_samples(std::string_view text) {
  int shift = 0;
  if (take_suffix(text, "K")) shift = 3;
  if (take_suffix(text, "M")) shift = 6;
  if (take_suffix(text, "G")) shift = 9;
  const auto count = parse_integer<uint32_t>(text);
  const auto next =
      count ? Weight::parse(std::to_string(*count + uint64_t{1}), shift) : std::nullopt;
  if (!next) return std::nullopt;
  return *next - Weight(1);
}

class ReportReader {
 public:
  explicit ReportReader(ReadContext& context)
      : context_(context),
        lines_(context.input),
        events_(context.profile, context.options.sampling()) {}

  void read() {
    while (const auto line = lines_.next()) {
      if (trim(*line).empty()) continue;
      if (line->starts_with('#')) {
        read_comment(trim(line->substr(1)));
      } else if (lines_.is_cut_off() || (lines_.is_unterminated() && !is_chain(*line))) {
        context_.diagnostics.report(kCutOff, place());
      } else if (is_row(*line)) {
        read_row(*line);
      } else if (is_chain(*line) && !section_.rows.empty()) {
        read_chain(*line);
      } else if (trim(*line) == "|") {
        context_.fail(place(),
                      "perf report drew the call chains as trees; run it with "
                      "--no-children -n -g folded,0,caller,count -s comm");
      } else {
        context_.diagnostics.report(kUnknownLine, place(), excerpt(*line));
      }
    }
    end_section();
  }

 private:
  Place place() const { return Place::line(lines_.number()); }

  void end_section() { add_section(std::exchange(section_, {}), context_, events_); }

  void read_comment(std::string_view comment) {
    if (take_prefix(comment, "Samples:")) {
      end_section();
      section_.most_samples = most_samples(take_word(comment));
      take_until(comment, '\'');
      section_.event = take_until(comment, '\'');
      if (contains(section_.event, ", ")) {
        context_.fail(place(),
                      "perf report put several events side by side; run it with --no-group");
      }
    } else if (take_prefix(comment, "Event count (approx.):")) {
      section_.event_count = Weight::parse(trim(comment));
    } else if (take_prefix(comment, "Total Lost Samples:")) {
      const uint64_t lost = parse_integer<uint64_t>(trim(comment)).value_or(0);
      if (lost > 0) context_.diagnostics.report(sampling::kLostSamples, place(), {}, lost);
    } else if (is_column_header(comment)) {
      if (contains(comment, " / ")) {
        context_.fail(place(), "perf report nested its rows; run it without --hierarchy");
      }
      const std::vector<std::string_view> names = split_columns(comment);
      columns_.assign(names.begin(), names.end());
    }
  }

  // `perf report -q` prints no header, but its columns come in a fixed order.
  void guess_columns(const std::vector<std::string_view>& cells) {
    const bool has_children = cells.size() > 1 && parse_percent(cells[1]);
    columns_ = has_children ? std::vector<std::string>{"Children", "Self"}
                            : std::vector<std::string>{"Overhead"};
    if (cells.size() > columns_.size() && consists_of(cells[columns_.size()], is_digit)) {
      columns_.emplace_back("Samples");
    }
    for (const char* name : {"Command", "Shared Object", "Symbol"}) columns_.emplace_back(name);
  }

  void read_row(std::string_view line) {
    const std::vector<std::string_view> cells = split_columns(line);
    if (columns_.empty()) guess_columns(cells);
    Row& row = section_.rows.emplace_back();
    for (size_t i = 0; i < std::min(cells.size(), columns_.size()); ++i) {
      const std::string& column = columns_[i];
      const std::string_view cell = cells[i];
      if (cell.size() > 4 && cell[0] == '[' && cell.substr(2, 2) == "] ") {
        row.symbol = cell.substr(4);  // after `[k] ` or `[.] `
      } else if (column == "Overhead" || column == "Self") {
        row.self_percent = parse_percent(cell).value_or(Weight());
      } else if (column == "Children") {
        section_.has_children = true;
        row.children_percent = parse_percent(cell).value_or(Weight());
      } else if (column == "Samples") {
        row.samples = Weight::parse(cell);
      } else if (column == "Period") {
        row.period = Weight::parse(cell);
      } else if (column == "Command") {
        row.command = cell;
      } else if (column == "Pid:Command") {
        row.command = cell.substr(cell.find(':') + 1);
      } else if (column == "Shared Object") {
        row.module = cell;
      }
    }
  }

  void read_chain(std::string_view line) {
    const std::string_view text = take_word(line);
    const std::optional<Weight> percent = parse_percent(text);
    section_.has_percentages |= percent.has_value();
    const Weight value = percent ? *percent : Weight::parse(text).value_or(Weight());
    section_.rows.back().chains.push_back({value, std::string(trim(line))});
  }

  ReadContext& context_;
  LineReader lines_;
  sampling::EventMetrics events_;
  std::vector<std::string> columns_;
  Section section_;
};

Confidence recognise(std::string_view head) {
  constexpr int kLinesToJudge = 50;
  bool follows_row = false;
  for (int judged = 0; !head.empty() && judged < kLinesToJudge;) {
    const std::string_view line = take_line(head);
    if (line.starts_with('#')) {
      if (is_column_header(trim(line.substr(1)))) return Confidence::certain;
      continue;
    }
    if (follows_row && is_chain(line)) return Confidence::certain;
    follows_row = is_row(line);
    ++judged;
  }
  return Confidence::none;
}

void read(ReadContext& context) {
  context.profile.set_default_root(RootBy::name);
  ReportReader(context).read();
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::perf_report
