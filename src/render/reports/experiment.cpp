#include "render/reports/experiment.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/diff/verdict.h"
#include "base/at_most.h"
#include "base/text.h"
#include "render/captions.h"
#include "render/reports/answer.h"

namespace flamekit {
namespace {

constexpr std::string_view kIntervalHeading = "95% interval";

struct WholeCost {
  std::string_view heading;
  std::string_view metric;
  PairedCosts RunCosts::* costs;
  std::string_view unit;
  std::array<std::string_view, 4> keys;
};

constexpr WholeCost kWholeCosts[] = {
    {"CPU time",
     kCpuTimeMetric,
     &RunCosts::cpu_time,
     units::kNanoseconds,
     {"cpu_before", "cpu_after", "cpu_ratio_low", "cpu_ratio_high"}},
    {"Wall time",
     kWallTimeMetric,
     &RunCosts::wall_time,
     units::kNanoseconds,
     {"wall_before", "wall_after", "wall_ratio_low", "wall_ratio_high"}},
    {"Peak memory",
     "",
     &RunCosts::peak_memory,
     units::kBytes,
     {"peak_memory_before", "peak_memory_after", "peak_memory_ratio_low",
      "peak_memory_ratio_high"}}};

std::string heading_of(const WholeCost& kind, const Findings& findings) {
  const bool is_shared = findings.is_together && kind.metric == kWallTimeMetric;
  return std::string(kind.heading) + (is_shared ? ", at once" : "");
}

// The kernel counts what a process held before it became the command, which is a copy of us.
constexpr double kLeastPeakBytes = 4e6;
constexpr std::string_view kTooSmall = "under 4 MB";

bool is_too_small(const WholeCost& kind, const PairedCosts& costs) {
  return kind.unit == units::kBytes && std::max(costs.before(), costs.after()) < kLeastPeakBytes;
}

Weight whole_amount(double amount) { return Weight::from_double(std::round(amount)); }

// An open end is left empty.
Cell fraction_cell(double fraction) { return std::isfinite(fraction) ? Cell{fraction} : Cell(); }
Cell amount_cell(double amount) {
  return std::isfinite(amount) ? Cell{whole_amount(amount)} : Cell();
}

bool is_cause(const Findings& findings, const FunctionChange* function) {
  return std::ranges::count(findings.causes, function, &Cause::function) > 0;
}

// As a function has with its only caller.
bool has_same_cost(const FunctionChange& a, const FunctionChange& b) {
  constexpr double kNearly = 0.02;
  const Weight apart =
      (a.total.before - b.total.before).magnitude() + (a.total.after - b.total.after).magnitude();
  return share(apart, a.total.before + a.total.after) <= kNearly;
}

std::vector<const FunctionChange*> list_functions(const Comparison& comparison,
                                                  const Findings& findings,
                                                  ListedFunctions listed) {
  std::vector<const FunctionChange*> functions;
  functions.reserve(findings.causes.size());
  for (const Cause& cause : findings.causes) functions.push_back(cause.function);
  const auto matters = [&](const FunctionChange& function) {
    if (!has_changed(function)) return false;
    const auto is_in_chain = [&](const FunctionChange* other) {
      return has_same_cost(function, *other);
    };
    return !function.self.is_noise || !(is_around_all(function, comparison.overall()) ||
                                        std::ranges::any_of(functions, is_in_chain));
  };
  for (const FunctionChange* function : by_importance(comparison)) {
    if (is_cause(findings, function)) continue;
    if (listed == ListedFunctions::all || matters(*function)) functions.push_back(function);
  }
  return functions;
}

void add_functions(Report& report, const Comparison& comparison, const Findings& findings,
                   std::span<const FunctionChange* const> functions) {
  for (Column& column : report.columns) column.heading = "";
  report.columns.insert(report.columns.end(), {{"total_change_low", "", ColumnKind::change},
                                               {"total_change_high", "", ColumnKind::change},
                                               {"self_change_low", "", ColumnKind::change},
                                               {"self_change_high", "", ColumnKind::change},
                                               {"is_cause", ""},
                                               {"", "Before", ColumnKind::amount},
                                               {"", "After", ColumnKind::amount},
                                               {"", "Of all", ColumnKind::share_change},
                                               {"", kIntervalHeading, ColumnKind::share_change},
                                               {"", "In self", ColumnKind::change},
                                               {"", "Function", ColumnKind::name}});
  const Change& overall = comparison.overall();
  const Weight whole = overall.before.is_zero() ? overall.after : overall.before;
  for (const FunctionChange* function : functions) {
    const auto& [name, self, total] = *function;
    const Tone tone =
        has_changed(*function) || is_cause(findings, function) ? Tone::plain : Tone::faint;
    const Bounds of_all{total.bounds.low / whole.to_double(),
                        total.bounds.high / whole.to_double()};
    std::vector<Cell>& cells = report.rows.emplace_back(diff_row(comparison, *function)).cells;
    cells.insert(cells.end(), {amount_cell(total.bounds.low),
                               amount_cell(total.bounds.high),
                               amount_cell(self.bounds.low),
                               amount_cell(self.bounds.high),
                               {is_cause(findings, function)},
                               {total.before, tone},
                               {total.after, tone},
                               {share(total.amount(), whole), tone_of(total)},
                               {describe_bounds(of_all), tone},
                               {self.amount(), tone_of(self)},
                               {std::string(name), tone}});
  }
}

void add_whole_costs(Report& report, const PairTest& test, const Findings& findings) {
  Report& table = report.appendices.emplace_back();
  table.columns = {{"", "Each run"},
                   {"", "Before", ColumnKind::amount},
                   {"", "After", ColumnKind::amount},
                   {"", "Change", ColumnKind::share_change},
                   {"", kIntervalHeading, ColumnKind::share_change}};
  for (const WholeCost& kind : kWholeCosts) {
    const auto& [heading, metric, member, unit, keys] = kind;
    const PairedCosts& costs = findings.costs.*member;
    const Bounds bounds = test.relative_change(costs);
    const Weight before = whole_amount(costs.before());
    const Weight after = whole_amount(costs.after());
    const bool is_same = Decision(bounds, findings.tolerance).outcome != Outcome::changed;
    table.rows.push_back({{{heading_of(kind, findings)},
                           {format_quantity(before, unit)},
                           {format_quantity(after, unit)},
                           {share(after - before, before), tone_of({before, after, is_same})},
                           {describe_bounds(bounds)}}});
    if (is_too_small(kind, costs)) {
      const Cell small{std::string(kTooSmall)};
      table.rows.back().cells = {{std::string(heading)}, small, small, {}, {}};
    }
    report.facts.insert(report.facts.end(), {{keys[0], {before}},
                                             {keys[1], {after}},
                                             {keys[2], fraction_cell(bounds.low)},
                                             {keys[3], fraction_cell(bounds.high)}});
  }
}

void add_facts(Report& report, const Comparison& comparison, const Findings& findings) {
  constexpr std::string_view kOutcomes[] = {"changed", "same", "undecided"};
  constexpr std::string_view kGates[] = {"", "passed", "failed", "undecided"};
  constexpr std::string_view kEndings[] = {"clear", "runs", "time", "interrupted"};
  const auto word = [](std::span<const std::string_view> words, auto which) {
    const std::string_view text = words[static_cast<size_t>(which)];
    return text.empty() ? Cell() : Cell{std::string(text)};
  };
  const auto count = [](size_t number) { return Cell{Weight(static_cast<int64_t>(number))}; };
  const Decision& decision = findings.decision;
  report.facts.insert(report.facts.end(),
                      {{"verdict", word(kOutcomes, decision.outcome)},
                       {"answer", {report.preface.front()}},
                       {"ratio_low", fraction_cell(comparison.relative_bounds().low)},
                       {"ratio_high", fraction_cell(comparison.relative_bounds().high)},
                       {"same_within", {decision.bound}},
                       {"gate", word(kGates, decision.gate)},
                       {"command_before", {findings.commands[0]}},
                       {"command_after", {findings.commands[1]}},
                       {"together", {findings.is_together}},
                       {"cores", findings.cores > 0 ? count(findings.cores) : Cell()},
                       {"pairs", count(comparison.noise().pair_test().pairs())},
                       {"elapsed", {Weight(findings.elapsed)}},
                       {"ending", word(kEndings, findings.ending)}});
}

}  // namespace

Report experiment_report(const DiffSubject& subject, const Findings& findings,
                         ListedFunctions listed, size_t most_rows) {
  const Comparison& comparison = subject.comparison;
  Report report = diff_report(subject, 0);
  report.preface = {describe_answer(comparison, findings)};
  report.leads_with_answer = true;
  if (findings.decision.gate != Gate::none) report.preface.push_back(describe_gate(findings));
  if (!subject.remarks.empty()) {
    const Change& kept = comparison.overall();
    report.preface.push_back(fmt::format("{}: {}",
                                         describe_change(kept.before, kept.after, report.unit),
                                         join(subject.remarks, kCaptionDot)));
  }
  add_facts(report, comparison, findings);

  const std::vector<const FunctionChange*> functions = list_functions(comparison, findings, listed);
  add_functions(report, comparison, findings, at_most(most_rows, functions));
  add_whole_costs(report, comparison.noise().pair_test(), findings);

  report.footnotes = {
      fmt::format("{}{}{}", subject.title, kCaptionDot, describe_method(comparison, findings))};
  if (functions.size() > most_rows) {
    report.footnotes.push_back(
        fmt::format("{} more functions; -n 0 shows all", functions.size() - most_rows));
  }
  std::ranges::move(advice_on(comparison, findings), std::back_inserter(report.footnotes));
  return report;
}

std::vector<std::string> describe_other_costs(const Comparison& comparison,
                                              const Findings& findings) {
  std::vector<std::string> lines;
  for (const WholeCost& kind : kWholeCosts) {
    if (kind.metric == comparison.metric().name) continue;
    const PairedCosts& costs = findings.costs.*kind.costs;
    if (is_too_small(kind, costs)) {
      lines.push_back(fmt::format("{}: {}", kind.heading, kTooSmall));
      continue;
    }
    const std::string bounds =
        describe_bounds(comparison.noise().pair_test().relative_change(costs));
    lines.push_back(fmt::format("{}: {} → {}{}", heading_of(kind, findings),
                                format_quantity(whole_amount(costs.before()), kind.unit),
                                format_quantity(whole_amount(costs.after()), kind.unit),
                                bounds.empty() ? "" : " (" + bounds + ")"));
  }
  return lines;
}

}  // namespace flamekit
