#include "render/reports/top.h"

#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/options/given_options.h"
#include "cli/options/input_options.h"
#include "cli/options/output_options.h"
#include "cli/options/report_options.h"
#include "pipeline/captions.h"
#include "pipeline/filtering.h"
#include "render/source_files.h"

namespace flamekit::cli {
namespace {

class TopOptions {
 public:
  explicit TopOptions(CommandLine& command_line) {
    command_line.choice<TopOrder>(
        "--sort", "The order",
        {{"self", TopOrder::self}, {"total", TopOrder::total}, {"name", TopOrder::name}}, order_);
    command_line.flag("--tree", "Show the call tree", shows_tree_);
    command_line.percentage("--min-share", "Leave smaller paths out of it (default: 1%)",
                            least_share_);
    command_line.option("--calls", "PATTERN", "Show these functions' callers and callees",
                        [this](const std::string& text) { calls_.emplace(text); });
    command_line.option("--source", "PATTERN", "Show these functions' lines",
                        [this](const std::string& text) { source_.emplace(text); });
  }

  Needs needs() const {
    if ((shows_tree_ && (calls_ || source_)) || (calls_ && source_)) {
      throw UsageError("--tree, --calls and --source are different reports; pass one of them");
    }
    return {.locations = source_.has_value()};
  }

  Report report(const TopSubject& subject, size_t most_rows, const SourceOptions& sources) const {
    if (shows_tree_) return tree_report(subject, least_share_);
    if (calls_) return calls_report(subject, *calls_, most_rows);
    if (!source_) return functions_report(subject, order_, most_rows);
    Report report = source_report(subject, *source_, most_rows, [&](std::string_view file) {
      return sources.embeds ? read_source_file(file, sources.root) : "";
    });
    if (!sources.embeds) report.footnotes.emplace_back("--embed-source adds the text of the lines");
    return report;
  }

  void report_idle(const CommandLine& command_line, Diagnostics& diagnostics) const {
    if (shows_tree_) return;
    report_idle_options(given_options(command_line, kStackSettings + Settings{Setting::zoom}), {},
                        "top without --tree", diagnostics);
  }

 private:
  TopOrder order_ = TopOrder::self;
  bool shows_tree_ = false;
  double least_share_ = 0.01;
  std::optional<Pattern> calls_;
  std::optional<Pattern> source_;
};

int run_top(CommandLine& command_line, const Arguments& arguments, Console& console) {
  std::string path;
  command_line.option("-o,--output", "FILE", "Where to write: .txt, .md, .json or .csv", path);
  const ReportOptions reports(command_line);
  const TopOptions top(command_line);
  SourceOptions sources;
  declare_sources(command_line, sources);
  const InputOptions inputs(command_line, console);
  if (!command_line.parse(arguments)) return kDone;
  const std::optional<ReportDestination> destination = reports.choose(path, inputs.paths());
  if (!destination)
    throw UsageError(path + ": top writes tables; end the name in .txt, .md, .json or .csv");

  LoadedProfile loaded = inputs.load(top.needs());
  const double kept = kept_share(loaded, choose_metric(loaded.profile, inputs.view()));
  const TopSubject subject{loaded.profile, inputs.view(), title_for(loaded.origins),
                           remarks_on(loaded), kept};
  destination->write(top.report(subject, destination->most_rows, sources));
  if (destination->shows_remarks()) loaded.diagnostics.remove(kFiltered);
  top.report_idle(command_line, loaded.diagnostics);
  console.report(loaded.diagnostics);
  return kDone;
}

}  // namespace

const Command kTopCommand{
    .name = "top",
    .summary = "Lists the functions that cost the most.",
    .examples = R"(
  flamekit top perf.data                    self and total cost of each
  flamekit top perf.data --tree             the call tree
  flamekit top perf.data --calls parse      callers and callees
  flamekit top perf.data --source parse     cost of each line)",
    .usage = "[INPUT...] [OPTIONS]",
    .featured = "--rows --json --sort --tree --calls --source --embed-source --metric --focus",
    .body = run_top};

}  // namespace flamekit::cli
