#include "cli/commands/commands.h"
#include "cli/options/given_options.h"
#include "cli/options/input_options.h"
#include "render/summary.h"

namespace flamekit::cli {
namespace {

int run_info(CommandLine& command_line, const Arguments& arguments, Console& console) {
  bool as_json = false;
  command_line.flag("--json", "Write JSON, with exact totals and every thread and label", as_json);
  const InputOptions inputs(command_line, console);
  if (!command_line.parse(arguments)) return kDone;

  // A trace may give each event an id of its own, and a summary has no use for millions of them.
  constexpr size_t kMostLabelValues = 1000;
  LoadOptions loading = inputs.for_loading({.tags = true, .flows = true});
  loading.keep_only_tag_values(kMostLabelValues);
  const LoadedProfile loaded = inputs.load(inputs.paths(), loading);
  const Summary summary{loaded.profile, choose_metric(loaded.profile, inputs.view()),
                        loaded.origins, loaded.diagnostics};
  print_result(as_json ? summary_json(summary) : summary_text(summary));
  Diagnostics idle;
  report_idle_options(given_options(command_line), {}, "info", idle);
  console.report(idle);
  return kDone;
}

}  // namespace

const Command kInfoCommand{
    .name = "info",
    .summary = "Says what a profile holds, and what was skipped in reading it.",
    .examples = R"(
  flamekit info perf.data                   its metrics, threads and labels
  flamekit info perf.data --json            the same, for a script)",
    .usage = "[INPUT...] [OPTIONS]",
    .featured = "--json --from --metric --strict",
    .body = run_info};

}  // namespace flamekit::cli
