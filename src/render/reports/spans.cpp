#include "render/reports/spans.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/span_table.h"
#include "base/error.h"
#include "base/text.h"
#include "render/captions.h"
#include "render/reports/labels.h"
#include "render/reports/top_table.h"

namespace flamekit {
namespace {

struct SpreadColumn {
  Column column;
  std::string_view fact;  // its key for the outermost spans
  TopOrder order;
  Weight Spread::* figure;
};

constexpr SpreadColumn kSpreadColumns[] = {
    {{"mean", "Mean", ColumnKind::amount}, "outermost_mean", TopOrder::mean, &Spread::mean},
    {{"p50", "p50", ColumnKind::amount}, "outermost_p50", TopOrder::p50, &Spread::p50},
    {{"p90", "p90", ColumnKind::amount}, "outermost_p90", TopOrder::p90, &Spread::p90},
    {{"p99", "p99", ColumnKind::amount}, "outermost_p99", TopOrder::p99, &Spread::p99},
    {{"max", "Max", ColumnKind::amount}, "outermost_max", TopOrder::max, &Spread::max}};

Cell spread_cell(const SpanFigures& figures, const SpreadColumn& column) {
  return figures.spread ? Cell{*figures.spread.*column.figure} : Cell();
}

Weight figure_for(TopOrder order, const SpanFigures& figures) {
  if (order == TopOrder::self) return figures.self;
  if (order == TopOrder::total) return figures.total;
  if (order == TopOrder::count) return Weight(figures.count);
  const auto* column = std::ranges::find(kSpreadColumns, order, &SpreadColumn::order);
  const bool is_known = column != std::end(kSpreadColumns) && figures.spread;
  return is_known ? *figures.spread.*column->figure : Weight();
}

class SpanReporter {
 public:
  SpanReporter(const TopSubject& subject, const SpanReportOptions& options)
      : options_(options),
        top_(subject, columns()),
        split_(options.key ? std::optional(split_by_label(top_.profile, *options.key))
                           : std::nullopt),
        table_(top_.profile, top_.metric, split_ ? &*split_ : nullptr) {}

  Report report() && {
    add_outermost();
    if (split_) drop_unlabelled_names();
    std::vector<NamedSpans>& rows = table_.rows;
    const auto end =
        rows.begin() + static_cast<ptrdiff_t>(std::min(rows.size(), options_.most_rows));
    std::ranges::partial_sort(rows, end, [this](auto& a, auto& b) { return stands_above(a, b); });
    for (const NamedSpans& row : std::span(rows.begin(), end)) add_row(row);
    top_.say_left_out(rows.size(), options_.most_rows, split_ ? "rows" : "names");
    explain({rows.begin(), end});
    return std::move(top_.report);
  }

 private:
  // A window has room for self time only when it is asked for.
  std::vector<Column> columns() const {
    std::vector<Column> columns{{"count", "Count", ColumnKind::number},
                                {"total", "Total", ColumnKind::amount}};
    for (const SpreadColumn& spread : kSpreadColumns) columns.push_back(spread.column);
    columns.insert(columns.end(),
                   {{"self", options_.order == TopOrder::self ? "Self" : "", ColumnKind::amount},
                    {"covered", "", ColumnKind::amount},
                    {"nested", "", ColumnKind::number},
                    {"unfinished", "", ColumnKind::number}});
    if (options_.key) add_value_columns(columns, ColumnKind::text);
    columns.insert(columns.end(), {{"name", "Span", ColumnKind::name}, {"", "Of these"}});
    return columns;
  }

  bool stands_above(const NamedSpans& a, const NamedSpans& b) const {
    const auto rank = [&](const NamedSpans& row) {
      return std::tuple(Weight() - figure_for(options_.order, row.figures), row.name,
                        row.value == kNoLabelValue);
    };
    if (rank(a) != rank(b) || !split_) return rank(a) < rank(b);
    return comes_before((*split_)[a.value], (*split_)[b.value]);
  }

  void add_row(const NamedSpans& spans) {
    const SpanFigures& figures = spans.figures;
    ReportRow& row = top_.report.rows.emplace_back();
    row.cells = {{Weight(figures.count)}, {figures.total}};
    for (const SpreadColumn& column : kSpreadColumns) {
      row.cells.push_back(spread_cell(figures, column));
    }
    row.cells.insert(row.cells.end(), {{figures.self},
                                       {figures.covered},
                                       {Weight(figures.nested)},
                                       {Weight(figures.unfinished)}});
    if (split_) add_value_cells(row, *options_.key, *split_, spans.value);
    std::vector<std::string> notes;
    if (figures.nested > 0) notes.push_back(fmt::format("{} nested", figures.nested));
    if (figures.unfinished > 0) notes.push_back(fmt::format("{} unfinished", figures.unfinished));
    row.cells.insert(row.cells.end(),
                     {text_cell(spans.name), text_cell(join(notes, ", "), Tone::faint)});
  }

  void add_outermost() {
    const SpanFigures& figures = table_.outermost;
    Report& report = top_.report;
    report.facts.insert(report.facts.end(), {{"outermost_are_gc_pauses", {table_.has_gc_pauses}},
                                             {"outermost_count", {Weight(figures.count)}},
                                             {"outermost_unfinished", {Weight(figures.unfinished)}},
                                             {"outermost_total", {figures.total}}});
    std::vector<std::string> parts;
    for (const SpreadColumn& column : kSpreadColumns) {
      const Cell cell = spread_cell(figures, column);
      report.facts.push_back({column.fact, cell});
      parts.push_back(fmt::format("{} {}", column.column.key,
                                  spell_for_people(cell, ColumnKind::amount, report.unit)));
    }
    if (!figures.spread || !table_.has_gc_pauses) return;
    const Weight ended(figures.count - figures.unfinished);
    report.preface.push_back(
        fmt::format("{}: {}", format_quantity(ended, "GC pauses"), join(parts, ", ")));
  }

  // In most traces a key belongs to a few names, which all the others would crowd out.
  void drop_unlabelled_names() {
    std::set<std::string_view> labelled;
    for (const NamedSpans& row : table_.rows) {
      if (row.value != kNoLabelValue) labelled.insert(row.name);
    }
    const size_t dropped = std::erase_if(
        table_.rows, [&](const NamedSpans& row) { return !labelled.contains(row.name); });
    top_.report.facts.push_back({"label", text_cell(*options_.key)});
    top_.report.preface.push_back(
        fmt::format("By {}{}", *options_.key,
                    dropped == 0 ? ""
                                 : fmt::format(", without the {} whose spans never have it",
                                               describe_count(dropped, "names"))));
  }

  void explain(std::span<const NamedSpans> shown) {
    std::vector<std::string>& notes = top_.report.footnotes;
    const auto has_any = [&](int64_t SpanFigures::* count) {
      return std::ranges::any_of(shown, [&](auto& row) { return row.figures.*count > 0; });
    };
    if (has_any(&SpanFigures::nested))
      notes.emplace_back(
          "A span nested in one of its own name is in the total, as is the one around it");
    if (has_any(&SpanFigures::unfinished))
      notes.emplace_back("An unfinished span's length is a guess, and is only in the total");
    if (options_.filters.select.time) {
      notes.emplace_back("A span that reaches into the range counts in full");
    } else if (!options_.filters.select.ignore.empty() || options_.filters.select.no_idle ||
               options_.filters.edit.moves_frames()) {
      notes.emplace_back("A span lasts as long as it was recorded, whatever is filtered from it");
    }
  }

  const SpanReportOptions& options_;
  TopTable top_;
  std::optional<LabelSplit> split_;
  SpanTable table_;
};

}  // namespace

MetricId choose_span_metric(const Profile& profile, const std::string& name) {
  if (const std::optional<MetricId> found = find_span_metric(profile, name)) return *found;
  const std::vector<MetricId> metrics = span_metrics(profile);
  if (metrics.empty()) {
    throw Error(
        "the profile has no spans, which only a trace records; leave out --spans to see what its "
        "functions cost");
  }
  throw UsageError(
      fmt::format("'{}' is no kind of span; with --spans, pass --metric with one of: {}", name,
                  join_metric_names(profile, metrics)));
}

std::string describe_other_spans(const TopSubject& subject) {
  const MetricId shown = choose_metric(subject.profile, subject.view);
  std::vector<std::string> others;
  for (const MetricId id : span_metrics(subject.profile)) {
    if (id != shown) others.push_back("--metric " + subject.profile.metrics[id].name);
  }
  return join(others, " and ");
}

Report spans_report(const TopSubject& subject, const SpanReportOptions& options) {
  Report report = SpanReporter(subject, options).report();
  if (const std::string others = describe_other_spans(subject); !others.empty())
    report.footnotes.push_back("Other spans are in " + others);
  return report;
}

}  // namespace flamekit
