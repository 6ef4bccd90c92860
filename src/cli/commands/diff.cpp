#include "render/reports/diff.h"

#include <fmt/format.h>

#include "analysis/diff/verdict.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/comparing/difference_output.h"
#include "cli/exploring/exploring.h"
#include "pipeline/compare.h"
#include "pipeline/programs.h"
#include "render/captions.h"

namespace flamekit::cli {
namespace {

struct DiffOptions {
  explicit DiffOptions(CommandLine& command_line) {
    command_line.section("Comparing");
    command_line.list("--before", "INPUT...", "The runs before", before);
    command_line.list("--after", "INPUT...", "The runs after", after);
    command_line.option(
        "--base", "RANGE", "Compare this part of one profile with that in --time",
        [this](const std::string& text) { base = Interval::parse(text, "--base"); });
    command_line.flag("--normalize", "Compare shares of the total, not amounts", normalize);
    command_line.percentage("--fail-above", "Exit 3 if the total grew by more, beyond noise",
                            most_growth);
    command_line.flag("--terminal", "Explore the difference here", is_in_terminal);
  }

  // Returns all the inputs.
  Arguments settle(const Arguments& operands, const Filters& filters) {
    if (base) {
      if (filters.select.time && before.empty() && after.empty()) return operands;
      throw UsageError("--base takes one profile, and --time with the range to compare it with");
    }
    if (before.empty() && after.empty() && operands.size() == 2) {
      before = {operands.front()};
      after = {operands.back()};
    } else if (before.empty() || after.empty() || !operands.empty()) {
      throw UsageError("diff takes two profiles, or --before and --after with some each");
    }
    Arguments all = before;
    all.insert(all.end(), after.begin(), after.end());
    return all;
  }

  Arguments before;
  Arguments after;
  std::optional<Interval> base;
  bool normalize = false;
  bool is_in_terminal = false;
  double most_growth = HUGE_VAL;
};

LoadedComparison load_comparison(const InputOptions& inputs, const DiffOptions& options) {
  const LoadOptions loading = inputs.for_loading({});
  if (options.base) {
    LoadOptions unfiltered = inputs.for_loading(loading.named_needs());
    unfiltered.filters = {};
    return compare_ranges(inputs.load(inputs.paths(), unfiltered), *options.base, loading,
                          options.normalize);
  }
  const auto load_each = [&](Arguments paths) {
    LoadOptions side = loading;
    take_program(paths, side);
    std::vector<LoadedProfile> runs;
    for (const std::string& path : paths) runs.push_back(inputs.load({path}, side));
    return runs;
  };
  std::vector<LoadedProfile> before = load_each(options.before);
  return compare_profiles(std::move(before), load_each(options.after), inputs.view().metric,
                          options.normalize);
}

int judge_gate(const Comparison& comparison, double most_growth, Console& console) {
  const Change& overall = comparison.overall();
  if (most_growth == HUGE_VAL || !has_grown_by_more_than(overall, most_growth)) return kDone;
  console.error(
      fmt::format("the cost grew by more than {}: {}{}", format_share(most_growth),
                  describe_change(overall.before, overall.after, comparison.metric().unit),
                  overall.may_be_drift ? "; with one run a side, the machine's drift could explain "
                                         "that, so gate on `flamekit compare` instead"
                                       : ""));
  return kGateFailed;
}

// The filters that were given have shaped the comparison, and cannot be taken off.
int diff_in_terminal(const CommandLine& command_line, const InputOptions& inputs,
                     const DiffOptions& options, Console& console) {
  const terminal::Terminal terminal = take_terminal(command_line, console);
  const LoadedComparison loaded = load_comparison(inputs, options);
  LoadedProfile difference = as_profile(loaded, inputs.view().root);
  terminal::Exploration exploration =
      exploration_for({.reverse = inputs.view().reverse, .zoom = inputs.view().zoom}, {});
  exploration.subject = subject_for_terminal(std::move(difference), loaded.title);

  terminal::CommandSource source{as_operands(inputs.paths()), /*is_diff=*/true};
  if (inputs.paths().empty() && !options.base) {
    source.words = {"--before"};
    std::ranges::copy(as_operands(options.before), std::back_inserter(source.words));
    source.words.emplace_back("--after");
    std::ranges::copy(as_operands(options.after), std::back_inserter(source.words));
  }
  add_reading_options(command_line, source.words);
  for (const GivenArgument& argument :
       command_line.given_in({"Viewing", "Selecting", "Reshaping"})) {
    if (argument.option != "--reverse" && argument.option != "--zoom")
      argument.append_to(source.words);
  }
  explore(terminal, std::move(exploration), source, console);
  return judge_gate(loaded.comparison, options.most_growth, console);
}

int run_diff(CommandLine& command_line, const Arguments& arguments, Console& console) {
  const OutputOptions outputs(command_line);
  const ReportOptions reports(command_line);
  DiffOptions options(command_line);
  const InputOptions inputs(command_line, console);
  const PictureOptions picture(command_line);
  if (!command_line.parse(arguments)) return kDone;
  const Arguments paths = options.settle(inputs.paths(), inputs.filters());
  if (options.normalize && options.most_growth != HUGE_VAL && !inputs.filters().drops_rows()) {
    throw UsageError(
        "--normalize makes the totals equal, so --fail-above could never fail; add --focus");
  }

  if (options.is_in_terminal) return diff_in_terminal(command_line, inputs, options, console);

  DifferenceOutput output({command_line, outputs, &reports, picture, inputs.view()}, paths,
                          kRowsForPeople);
  const LoadedComparison loaded = load_comparison(inputs, options);
  if (const std::optional<ReportDestination>& table = output.table()) {
    const Report report =
        diff_report({loaded.comparison, loaded.title, loaded.remarks}, table->most_rows);
    output.write(report, loaded.diagnostics, console);
    if (!table->shows_remarks()) {
      for (const std::string& remark : loaded.remarks) console.note(remark);
      console.note(describe_noise(loaded.comparison));
      if (loaded.comparison.is_open_to_drift()) console.note(Diagnostic{kDrift}.message());
    }
  } else {
    output.write(as_profile(loaded, output.root()), loaded.title, console);
  }
  return judge_gate(loaded.comparison, options.most_growth, console);
}

}  // namespace

const Command kDiffCommand{
    .name = "diff",
    .summary = "Shows what changed between two profiles, and what is only noise.",
    .examples = R"(
  flamekit diff old.data new.data                   a table
  flamekit diff old.data new.data -o diff.svg       a picture
  flamekit diff --before a b c --after d e f        several runs a side
  flamekit diff perf.data --base ..5s --time 5s..   two parts of one
  flamekit diff old.data new.data --fail-above 5%   exit 3 on a regression)",
    .usage = "BEFORE AFTER [OPTIONS]",
    .featured =
        "--output --json --markdown --before --after --terminal --normalize --fail-above --metric "
        "--focus",
    .body = run_diff};

}  // namespace flamekit::cli
