#include "render/reports/labels.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/filters/near_misses.h"
#include "base/at_most.h"
#include "base/error.h"
#include "names/shorten.h"
#include "render/label_summary.h"
#include "render/reports/top_table.h"

namespace flamekit {
namespace {

constexpr size_t kMostWidth = 40;  // of a value, and of a function

void sort_values(std::vector<ValueCost>& costs, const LabelSplit& split, TopOrder order,
                 size_t most_rows) {
  const auto rank = [&](const ValueCost& each) {
    const Weight cost = order == TopOrder::name ? Weight() : each.cost.weight.magnitude();
    return std::tuple(Weight() - cost, each.value == kNoLabelValue);
  };
  const auto end = costs.begin() + static_cast<ptrdiff_t>(std::min(costs.size(), most_rows));
  std::ranges::partial_sort(costs, end, [&](const ValueCost& a, const ValueCost& b) {
    return rank(a) != rank(b) ? rank(a) < rank(b) : comes_before(split[a.value], split[b.value]);
  });
}

// Why the table may not be what its reader expects. Empty if there is no such reason.
std::string explain_reach(const Profile& profile, MetricId metric, std::string_view key,
                          bool has_values) {
  if (!has_values) {
    for (const KeySummary& summary : summarize_labels(profile, metric, 0)) {
      if (summary.key != key || summary.metric == metric) continue;
      return fmt::format("This metric's rows lack the label; try --metric {}",
                         profile.metrics[summary.metric].name);
    }
  }
  const bool has_spans = std::ranges::any_of(profile.tables, [&](const SampleTable& table) {
    return table.kind == RowKind::spans && table.column(metric) != nullptr;
  });
  return has_spans ? "A span's label covers only its self time; add --spans for whole durations"
                   : "";
}

}  // namespace

LabelSplit split_by_label(const Profile& profile, std::string_view key) {
  const std::string miss = describe_key_miss("--by-label", key, profile);
  if (miss.empty()) return {profile, key};
  throw Error(miss + (profile.tag_sets.size() > 1
                          ? "; `flamekit info` lists all"
                          : "; `flamekit info` shows what each thread costs"));
}

void add_value_columns(std::vector<Column>& columns, ColumnKind kind) {
  columns.insert(columns.end(), {{"", "Value", kind}, {"value", ""}, {"value_unit", ""}});
}

void add_value_cells(ReportRow& row, std::string_view key, const LabelSplit& split,
                     LabelValueId value) {
  if (value == kNoLabelValue) {
    row.cells.insert(row.cells.end(),
                     {text_cell(fmt::format("[no {}]", key), Tone::faint), {}, {}});
    return;
  }
  const auto& [text, unit] = split[value];
  row.cells.insert(row.cells.end(), {text_cell(describe_label_value(split[value], kMostWidth)),
                                     text_cell(text), unit.empty() ? Cell() : text_cell(unit)});
}

Report labels_report(const TopSubject& subject, const std::string& key, TopOrder order,
                     size_t most_rows) {
  LabelSplit split = split_by_label(subject.profile, key);
  std::vector<Column> columns{{"total", "Total", ColumnKind::amount},
                              {"total_share", "%", ColumnKind::share},
                              {"samples", "", ColumnKind::number}};
  add_value_columns(columns, ColumnKind::code);
  columns.insert(columns.end(), {{"", "Hottest function"},
                                 {"hottest_function", ""},
                                 {"hottest_self", "", ColumnKind::amount}});
  TopTable top(subject, std::move(columns));
  std::vector<ValueCost> costs = costs_by_value(top.profile, top.metric, split);
  sort_values(costs, split, order, most_rows);

  const bool counts_samples = sample_count_of(top.profile, top.metric).has_value();
  for (const auto& [value, cost, hottest, self] : at_most(most_rows, costs)) {
    ReportRow& row = top.report.rows.emplace_back();
    top.add_amount(row, cost.weight);
    row.cells.push_back(counts_samples ? Cell{cost.samples} : Cell());
    add_value_cells(row, key, split, value);
    const std::string part = fmt::format(" ({})", format_share(share(self, cost.weight)));
    row.cells.insert(row.cells.end(),
                     {text_cell(shortened_to_width(hottest, kMostWidth - part.size()) + part),
                      text_cell(hottest),
                      {self}});
  }

  const auto values = static_cast<int64_t>(std::ranges::count_if(
      costs, [](const ValueCost& each) { return each.value != kNoLabelValue; }));
  top.report.preface.push_back(
      fmt::format("By {}: {}", key, format_quantity(Weight(values), "values")));
  top.report.facts.push_back({"label", text_cell(key)});
  top.say_left_out(costs.size(), most_rows, "rows");
  if (std::string reach = explain_reach(top.profile, top.metric, key, values > 0); !reach.empty())
    top.report.footnotes.push_back(std::move(reach));
  return std::move(top.report);
}

}  // namespace flamekit
