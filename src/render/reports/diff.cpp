#include "render/reports/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/diff/verdict.h"
#include "base/at_most.h"
#include "base/text.h"
#include "render/captions.h"

namespace flamekit {
namespace {

Cell relative_change(const Change& change) {
  if (change.before.is_zero()) return {};
  return {share(change.amount(), change.before.magnitude()), tone_of(change)};
}

std::string_view doubt_about(const Change& overall) {
  if (overall.is_noise && !overall.amount().is_zero()) return ", within noise";
  return overall.may_be_drift ? ", which drift could explain" : "";
}

std::vector<std::string> footnotes_on(const Comparison& comparison, size_t most_rows) {
  const std::vector<FunctionChange>& functions = comparison.functions();
  const auto doubtful = std::ranges::count_if(functions, may_be_drift);
  const auto changed = std::ranges::count_if(functions, has_changed) - doubtful;
  const bool judges_noise = comparison.noise().basis() != NoiseBasis::none;
  std::vector<std::string> footnotes{
      fmt::format("{} of {} functions changed{}{}{}", changed, functions.size(),
                  judges_noise ? " beyond noise" : "",
                  doubtful > 0 ? fmt::format(", and {} may have", doubtful) : "",
                  functions.size() > most_rows ? "; -n 0 shows all" : "")};
  if (doubtful > 0)
    footnotes.emplace_back("With one run a side, the machine's drift could explain those marked ?");
  const bool is_of_two_programs = !comparison.runs().front().length;
  if ((doubtful > 0 || comparison.overall().may_be_drift) && is_of_two_programs)
    footnotes.emplace_back("To tell, run both programs: flamekit compare './old' './new'");
  return footnotes;
}

}  // namespace

Tone tone_of(const Change& change) {
  if (change.is_noise || change.amount().is_zero()) return Tone::faint;
  return change.amount().is_negative() ? Tone::better : Tone::worse;
}

ReportRow diff_row(const Comparison& comparison, const FunctionChange& function) {
  const auto& [name, self, total] = function;
  const Change& overall = comparison.overall();
  const Tone tone = has_changed(function) ? Tone::plain : Tone::faint;
  const auto significance = [&](const Change& change) {
    return comparison.noise().basis() != NoiseBasis::none ? Cell{!change.is_noise} : Cell();
  };
  const Weight whole = overall.before.is_zero() ? overall.after : overall.before;
  const double share_before = share(total.before, overall.before.magnitude());
  const double share_after = share(total.after, overall.after.magnitude());
  const std::string verdict(verdict_of(function));
  return {{{total.before, tone},
           {total.after, tone},
           {total.amount(), tone_of(total)},
           relative_change(total),
           {share(total.amount(), whole.magnitude())},
           {share_after - share_before, tone},
           significance(total),
           {self.before},
           {self.after},
           {self.amount(), tone_of(self)},
           significance(self),
           {verdict},
           {verdict + (may_be_drift(function) ? "?" : ""), tone},
           {std::string(name), tone},
           {share_before},
           {share_after},
           {share_after - share_before},
           {may_be_drift(function)}}};
}

std::string describe_noise(const Comparison& comparison) {
  const std::vector<Run>& runs = comparison.runs();
  const auto after = static_cast<size_t>(std::ranges::count(runs, true, &Run::is_after));
  switch (comparison.noise().basis()) {
    case NoiseBasis::runs:
      return fmt::format("noise is judged from the spread of {} runs before and {} after",
                         runs.size() - after, after);
    case NoiseBasis::pairs: return fmt::format("noise is judged from {} pairs of runs", after);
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
                            {"share_of_whole", "", ColumnKind::share_change},
                            {"", "In share", ColumnKind::share_change},
                            {"total_significant", ""},
                            {"self_before", "", ColumnKind::amount},
                            {"self_after", "", ColumnKind::amount},
                            {"self_change", "In self", ColumnKind::change},
                            {"self_significant", ""},
                            {"verdict", ""},
                            {"", "Verdict"},
                            {"function", "Function", ColumnKind::name},
                            {"share_before", "", ColumnKind::share},
                            {"share_after", "", ColumnKind::share},
                            {"share_change", "", ColumnKind::share_change},
                            {"may_be_drift", ""}}};
  std::vector<std::string> remarks = subject.remarks;
  remarks.push_back(describe_noise(comparison));
  report.preface = {fmt::format("{}: {}{}", subject.title,
                                describe_change(overall.before, overall.after, metric.unit),
                                doubt_about(overall)),
                    join(remarks, kCaptionDot)};
  constexpr std::string_view kBases[] = {"none", "counts", "runs", "pairs"};
  report.facts = {
      {"metric", {metric.name}},
      {"before", {overall.before}},
      {"after", {overall.after}},
      {"ratio", relative_change(overall)},
      {"significant", judges_noise ? Cell{!overall.is_noise} : Cell()},
      {"may_be_drift", {overall.may_be_drift}},
      {"noise_basis", {std::string(kBases[static_cast<size_t>(comparison.noise().basis())])}},
      {"normalized", {comparison.is_normalized()}},
      {"remarks", {join(subject.remarks, "; ")}}};

  const std::vector<const FunctionChange*> functions = by_importance(comparison);
  for (const FunctionChange* function : at_most(most_rows, functions)) {
    report.rows.push_back(diff_row(comparison, *function));
  }
  report.footnotes = footnotes_on(comparison, most_rows);
  return report;
}

}  // namespace flamekit
