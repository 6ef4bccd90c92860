#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/comparing/difference_output.h"
#include "cli/options/experiment_options.h"
#include "cli/options/profile_options.h"
#include "render/reports/answer.h"
#include "render/reports/experiment.h"

namespace flamekit::cli {
namespace {

constexpr size_t kRowsOfAnAnswer = 10;

Report report_for(const ReportDestination& table, const Conclusion& conclusion) {
  const LoadedComparison& loaded = *conclusion.loaded;
  const bool lists_all = is_for_scripts(table.style) || table.most_rows == SIZE_MAX;
  return experiment_report({loaded.comparison, loaded.title, loaded.remarks}, conclusion.findings,
                           lists_all ? ListedFunctions::all : ListedFunctions::those_that_matter,
                           table.most_rows);
}

// The answer is never only in a file.
void write_conclusion(const Conclusion& conclusion, DifferenceOutput& output,
                      const ReportDestination& screen, Console& console) {
  const LoadedComparison& loaded = *conclusion.loaded;
  const Findings& findings = conclusion.findings;
  const Report answer = report_for(screen, conclusion);
  if (!output.takes_standard_output()) screen.write(answer);

  if (const std::optional<ReportDestination>& table = output.table()) {
    output.write(report_for(*table, conclusion), loaded.diagnostics, console);
  } else {
    std::vector<std::string> lines = answer.preface;
    lines.push_back(describe_method(loaded.comparison, findings));
    LoadedProfile difference = as_profile(loaded, output.root().value_or(RootBy::none), lines);
    std::ranges::move(describe_other_costs(loaded.comparison, findings), std::back_inserter(lines));
    std::vector<std::string> causes;
    causes.reserve(findings.causes.size());
    for (const Cause& cause : findings.causes) causes.emplace_back(cause.function->name);
    output.write(std::move(difference), loaded.title, console,
                 {std::move(lines), std::move(causes)});
  }
  if (output.takes_standard_output() && !(output.table() && output.table()->shows_remarks()))
    console.show(answer);
}

int judge_findings(const Findings& findings, bool is_strict, Console& console) {
  const std::string limit = format_share(findings.tolerance.most_growth.value_or(0));
  if (findings.decision.gate == Gate::failed) {
    console.error("the cost grew by more than " + limit);
    return kGateFailed;
  }
  if (!findings.decision.is_undecided()) return kDone;
  if (is_strict) {
    console.error("the comparison is undecided (--strict)");
    return kGateFailed;
  }
  if (findings.decision.gate == Gate::none) return kDone;
  // A job that was cancelled has not passed.
  if (findings.ending == Ending::interrupted)
    throw Error("interrupted before the gate was decided");
  console.warning("the comparison is undecided, so the gate lets it pass; --strict would not");
  return kDone;
}

int run_compare(CommandLine& command_line, const Arguments& arguments, Console& console) {
  const OutputOptions outputs(command_line);
  const ReportOptions reports(command_line,
                              "Rows to show; 0 for all (default: 10, but all for scripts)");
  const ExperimentOptions options(command_line);
  const ProfileOptions profile(command_line, console, "Exit 3 if the comparison stays undecided");
  const PictureOptions picture(command_line);
  if (!command_line.parse(arguments)) return kDone;

  // A lost sample hardly matters where the kernel counts the total.
  LoadOptions loading = profile.for_loading({});
  const bool is_strict = std::exchange(loading.strict, false);
  const Plan plan = options.plan(std::move(loading), console);
  // A picture cannot be JSON or Markdown, so those flags are then for what is printed beside it.
  const bool is_picture = outputs.path().ends_with(".html") || outputs.path().ends_with(".svg");
  const ReportDestination screen = reports.screen(kRowsOfAnAnswer, /*follows_flags=*/is_picture);
  DifferenceOutput output(
      {command_line, outputs, is_picture ? nullptr : &reports, picture, profile.view()}, {},
      kRowsOfAnAnswer);
  const Conclusion conclusion = Experiment(plan, console).run();
  write_conclusion(conclusion, output, screen, console);
  return judge_findings(conclusion.findings, is_strict, console);
}

}  // namespace

const Command kCompareCommand{
    .name = "compare",
    .summary = "Runs two commands until it is clear whether one costs more, and where.",
    .examples = R"(
  flamekit compare './old input' './new input'   in turns
  flamekit compare --together ./old ./new        at once, on a noisy machine
  flamekit compare --fail-above 1% ./old ./new   exit 3 on a regression
  flamekit compare ./old ./new -o report.html    a page, too
  flamekit compare --heap ./old ./new            peak memory, not time)",
    .usage = "COMMAND COMMAND [OPTIONS]",
    .featured =
        "--output --json --markdown --together --max-time --runs --warmup --prepare --shell "
        "--fail-above --strict --heap --focus",
    .body = run_compare};

}  // namespace flamekit::cli
