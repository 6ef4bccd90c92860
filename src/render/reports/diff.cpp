#include "render/reports/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/diff/verdict.h"
#include "base/text.h"
#include "render/captions.h"

namespace flamekit {
namespace {

Tone tone_of(const Change& change) {
  if (change.is_noise || change.amount().is_zero()) return Tone::faint;
  return change.amount().is_negative() ? Tone::better : Tone::worse;
}

Cell relative_change(const Change& change) {
  if (change.before.is_zero()) return {};
  return {share(change.amount(), change.before.magnitude()), tone_of(change)};
}

ReportRow row_of(const FunctionChange& function, const Change& overall, bool judges_noise) {
  const auto& [name, self, total] = function;
  const Tone tone = has_changed(function) ? Tone::plain : Tone::faint;
  const auto significance = [&](const Change& change) {
    return judges_noise ? Cell{!change.is_noise} : Cell();
  };
  const Weight whole = overall.before.is_zero() ? overall.after : overall.before;
  return {{{total.before, tone},
           {total.after, tone},
           {total.amount(), tone_of(total)},
           relative_change(total),
           {share(total.amount(), whole.magnitude()), tone_of(total)},
           significance(total),
           {self.before},
           {self.after},
           {self.amount(), tone_of(self)},
           significance(self),
           {std::string(verdict_of(function)), tone},
           {std::string(name), tone}}};
}

}  // namespace

std::string describe_noise(const Comparison& comparison) {
  const std::vector<Run>& runs = comparison.runs();
  const auto after = static_cast<size_t>(std::ranges::count(runs, true, &Run::is_after));
  switch (comparison.noise().basis()) {
    case NoiseBasis::runs:
      return fmt::format("noise is judged from the spread of {} runs before and {} after",
                         runs.size() - after, after);
    case NoiseBasis::counts:
      return fmt::format("noise is judged from {} and {} samples, in one run a side",
                         group_digits(runs.front().whole.samples),
                         group_digits(runs.back().whole.samples));
    case NoiseBasis::none: break;
  }
  return "noise cannot be judged without sample counts or several runs";
}

Report diff_report(const DiffSubject& subject, size_t most_rows) {
  const Comparison& comparison = subject.comparison;
  const Change& overall = comparison.overall();
  const Metric& metric = comparison.metric();
  const bool judges_noise = comparison.noise().basis() != NoiseBasis::none;
  Report report{.unit = metric.unit,
                .columns = {{"total_before", "Before", ColumnKind::amount},
                            {"total_after", "After", ColumnKind::amount},
                            {"total_change", "Change", ColumnKind::change},
                            {"total_ratio", "%", ColumnKind::share_change},
                            {"share_of_whole", "Of all", ColumnKind::share_change},
                            {"total_significant", ""},
                            {"self_before", "", ColumnKind::amount},
                            {"self_after", "", ColumnKind::amount},
                            {"self_change", "In self", ColumnKind::change},
                            {"self_significant", ""},
                            {"verdict", "Verdict"},
                            {"function", "Function", ColumnKind::name}}};
  const bool is_chance = overall.is_noise && !overall.amount().is_zero();
  std::vector<std::string> remarks = subject.remarks;
  remarks.push_back(describe_noise(comparison));
  report.preface = {fmt::format("{}: {}{}", subject.title,
                                describe_change(overall.before, overall.after, metric.unit),
                                is_chance ? ", within noise" : ""),
                    join(remarks, kCaptionDot)};
  constexpr std::string_view kBases[] = {"none", "counts", "runs"};
  report.facts = {
      {"metric", {metric.name}},
      {"before", {overall.before}},
      {"after", {overall.after}},
      {"ratio", relative_change(overall)},
      {"significant", judges_noise ? Cell{!overall.is_noise} : Cell()},
      {"noise_basis", {std::string(kBases[static_cast<size_t>(comparison.noise().basis())])}},
      {"normalized", {comparison.is_normalized()}},
      {"remarks", {join(subject.remarks, "; ")}}};

  const std::vector<const FunctionChange*> functions = by_importance(comparison);
  for (const FunctionChange* function :
       std::span(functions).first(std::min(functions.size(), most_rows))) {
    report.rows.push_back(row_of(*function, overall, judges_noise));
  }
  report.footnotes = {fmt::format("{} of {} functions changed{}{}",
                                  std::ranges::count_if(comparison.functions(), has_changed),
                                  functions.size(), judges_noise ? " beyond noise" : "",
                                  functions.size() > most_rows ? "; -n 0 shows all" : "")};
  if (comparison.noise().basis() == NoiseBasis::counts && !functions.empty() &&
      has_changed(*functions.front())) {
    report.footnotes.emplace_back(
        "A machine's speed drifts too; to allow for that, pass several runs with --before and "
        "--after");
  }
  return report;
}

}  // namespace flamekit
