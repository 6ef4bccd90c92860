#include "render/reports/waits.h"

#include <algorithm>

#include "analysis/wait_table.h"
#include "base/at_most.h"
#include "base/error.h"
#include "render/reports/top_table.h"

namespace flamekit {
namespace {

void sort_waits(std::vector<WaitRow>& rows, TopOrder order) {
  const auto rank = [order](const WaitRow& row) {
    Weight amount = order == TopOrder::name ? Weight() : row.total;
    if (order == TopOrder::count) amount = Weight(row.count);
    if (order == TopOrder::max) amount = row.longest;
    return std::tuple(Weight() - amount, row.waiter, row.reason, row.waker);
  };
  std::ranges::sort(rows, {}, rank);
}

}  // namespace

MetricId choose_wait_metric(const Profile& profile, const ViewOptions& view) {
  if (!view.metric.empty() && view.metric != kWallMetric) return choose_metric(profile, view);
  if (const std::optional<MetricId> metric = find_wait_metric(profile)) return *metric;
  throw Error("the profile has no waits; record with flamekit record --off-cpu");
}

Report waits_report(const TopSubject& subject, TopOrder order, size_t most_rows,
                    bool has_each_wait) {
  TopTable top(subject, {{"total", "Total", ColumnKind::amount},
                         {"total_share", "%", ColumnKind::share},
                         {"count", has_each_wait ? "Count" : "", ColumnKind::number},
                         {"longest", has_each_wait ? "Longest" : "", ColumnKind::amount},
                         {"reason", "Reason"},
                         {"waiter", "Waiter", ColumnKind::name},
                         {"waker", "Waker", ColumnKind::name}});
  // That metric is picked for the user, and only because its stacks have the wakers.
  if (top.profile.metrics[top.metric].name == kOffWakeMetric)
    top.set_headline(subject, format_quantity(top.whole, top.report.unit) + " of waiting");
  std::vector<WaitRow> waits = wait_table(top.profile, top.metric);
  sort_waits(waits, order);
  for (const WaitRow& wait : at_most(most_rows, waits)) {
    ReportRow& row = top.report.rows.emplace_back();
    top.add_amount(row, wait.total);
    row.cells.insert(row.cells.end(),
                     {has_each_wait ? Cell{Weight(wait.count)} : Cell(),
                      has_each_wait ? Cell{wait.longest} : Cell(),
                      wait.reason ? text_cell(label_of(*wait.reason)) : Cell(),
                      text_cell(wait.waiter), wait.waker.empty() ? Cell() : text_cell(wait.waker)});
  }
  top.say_left_out(waits.size(), most_rows, "rows");
  return std::move(top.report);
}

}  // namespace flamekit
