#include "render/reports/top.h"

#include <algorithm>

#include "base/error.h"
#include "cli/commands/commands.h"
#include "cli/options/given_options.h"
#include "cli/options/input_options.h"
#include "cli/options/output_options.h"
#include "cli/options/report_options.h"
#include "pipeline/captions.h"
#include "pipeline/filtering.h"
#include "render/reports/instructions.h"
#include "render/reports/labels.h"
#include "render/reports/spans.h"
#include "render/reports/waits.h"

namespace flamekit::cli {
namespace {

class TopOptions {
 public:
  explicit TopOptions(CommandLine& command_line) {
    command_line.choice<TopOrder>("--sort",
                                  "The order (the last six for --spans; count and max for --waits)",
                                  {{"self", TopOrder::self},
                                   {"total", TopOrder::total},
                                   {"name", TopOrder::name},
                                   {"count", TopOrder::count},
                                   {"mean", TopOrder::mean},
                                   {"p50", TopOrder::p50},
                                   {"p90", TopOrder::p90},
                                   {"p99", TopOrder::p99},
                                   {"max", TopOrder::max}},
                                  order_);
    command_line.flag("--tree", "Show the call tree", shows_tree_);
    command_line.percentage(
        "--min-share", "Leave out smaller paths, or fold colder code (default: 1%)", least_share_);
    command_line.option("--calls", "PATTERN", "Show these functions' callers and callees",
                        [this](const std::string& text) { calls_.emplace(text); });
    command_line.option("--source", "PATTERN", "Show these functions' lines",
                        [this](const std::string& text) { source_.emplace(text); });
    command_line.option("--disassemble", "PATTERN", "Show these functions' instructions",
                        [this](const std::string& text) { disassemble_.emplace(text); });
    command_line.flag("--spans", "Show how long the spans of each name last", shows_spans_);
    command_line.flag("--waits", "Show who waits, why, and who ends the wait", shows_waits_);
    command_line.option("--by-label", "KEY", "Split the cost, or the spans, by this label's values",
                        [this](const std::string& key) { key_ = key; });
  }

  LoadOptions loading(const InputOptions& inputs) const {
    refuse_mixtures(inputs.filters());
    LoadOptions options = inputs.for_loading({.timeline = shows_spans_ || shows_waits_,
                                              .locations = source_ || disassemble_,
                                              .tags = shows_spans_ || key_.has_value(),
                                              .symbols = disassemble_.has_value(),
                                              .whole_spans = shows_spans_});
    options.keeps_binaries = asks_for_code();
    // Without a key, tags only tell which spans are unfinished.
    constexpr size_t kFewValues = 4;
    if (!key_) options.keep_only_tag_values(kFewValues);
    return options;
  }

  bool asks_for_code() const { return disassemble_.has_value(); }

  ViewOptions view_of(const Profile& profile, ViewOptions view) const {
    if (shows_spans_) view.metric = profile.metrics[choose_span_metric(profile, view.metric)].name;
    if (shows_waits_) view.metric = profile.metrics[choose_wait_metric(profile, view)].name;
    return view;
  }

  Report report(const TopSubject& subject, const Filters& filters,
                const ReportDestination& destination, SourceOptions sources,
                MachineCode& code) const {
    const size_t most_rows = destination.most_rows;
    const TopOrder order = order_.value_or(shows_spans_ ? TopOrder::total : TopOrder::self);
    if (shows_spans_) return spans_report(subject, {filters, key_, order, most_rows});
    if (shows_waits_)
      return waits_report(subject, order, most_rows, subject.profile.details.has(Detail::times));
    if (key_) return labels_report(subject, *key_, order, most_rows);
    if (shows_tree_) return tree_report(subject, least_share_);
    if (calls_) return calls_report(subject, *calls_, most_rows);
    if (disassemble_) {
      sources.embeds = true;  // it is the binary that names the files, and not the profile
      SourceTexts texts(sources);
      return instructions_report(
          subject, {*disassemble_, most_rows, least_share_, is_for_scripts(destination.style)},
          code, texts);
    }
    if (!source_) return functions_report(subject, order, most_rows);
    SourceTexts texts(sources);
    Report report = source_report(subject, *source_, most_rows, texts);
    if (!sources.embeds) report.footnotes.emplace_back("--embed-source adds the text of the lines");
    return report;
  }

  // Scripts get no footnotes, and must not take one kind of span for all.
  void note_other_spans(const TopSubject& subject, Console& console) const {
    const std::string others = shows_spans_ ? describe_other_spans(subject) : "";
    if (!others.empty()) console.note("other spans are in " + others);
  }

  void report_idle(const CommandLine& command_line, Diagnostics& diagnostics) const {
    if (shows_tree_) return;
    report_idle_options(given_options(command_line, kStackSettings + Settings{Setting::zoom}), {},
                        "top without --tree", diagnostics);
  }

 private:
  void refuse_mixtures(const Filters& filters) const {
    const bool reports[] = {shows_tree_,         calls_.has_value(),
                            source_.has_value(), disassemble_.has_value(),
                            shows_waits_,        shows_spans_ || key_};
    if (std::ranges::count(reports, true) > 1) {
      throw UsageError(
          "--tree, --calls, --source, --disassemble and --waits are different reports, and go with "
          "neither --spans nor --by-label; pass one of them");
    }
    const bool orders_waits =
        shows_waits_ && (order_ == TopOrder::count || order_ == TopOrder::max);
    if (order_ > TopOrder::name && !shows_spans_ && !orders_waits)
      throw UsageError("only spans have that order; add --spans, or sort by self, total or name");
    if (shows_spans_ && !filters.edit.root_label.empty())
      throw UsageError("a table of spans shows no roots; pass --by-label, not --root-label");
  }

  std::optional<TopOrder> order_;
  bool shows_spans_ = false;
  bool shows_waits_ = false;
  std::optional<std::string> key_;
  bool shows_tree_ = false;
  double least_share_ = 0.01;
  std::optional<Pattern> calls_;
  std::optional<Pattern> source_;
  std::optional<Pattern> disassemble_;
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

  sources.profile_date = date_of_oldest(inputs.paths());
  LoadedProfile loaded = inputs.load(inputs.paths(), top.loading(inputs));
  const ViewOptions view = top.view_of(loaded.profile, inputs.view());
  const double kept = kept_share(loaded, choose_metric(loaded.profile, view));
  const TopSubject subject{loaded.profile,     view, title_for(loaded.origins),
                           remarks_on(loaded), kept, inputs.filters().edit.granularity};
  try {
    destination->write(top.report(subject, inputs.filters(), *destination, sources, *loaded.code));
  } catch (const ClosedPipe&) {
    throw;
  } catch (const Error&) {
    // A function may be missing only because its binary is.
    if (top.asks_for_code()) console.report(loaded.diagnostics);
    throw;
  }
  if (destination->shows_remarks()) loaded.diagnostics.remove(kFiltered);
  if (is_for_scripts(destination->style)) top.note_other_spans(subject, console);
  top.report_idle(command_line, loaded.diagnostics);
  console.report(loaded.diagnostics);
  return kDone;
}

}  // namespace

const Command kTopCommand{
    .name = "top",
    .summary = "Lists the functions that cost the most.",
    .examples = R"(
  flamekit top perf.data                      self and total cost of each
  flamekit top perf.data --source parse       cost of each line
  flamekit top perf.data --disassemble parse  cost of each instruction
  flamekit top trace.json --spans             durations, such as GC pauses
  flamekit top cpu.pb.gz --by-label route     cost of each value)",
    .usage = "[INPUT...] [OPTIONS]",
    .featured =
        "--rows --json --tree --calls --source --disassemble --spans --waits --by-label --metric",
    .body = run_top};

}  // namespace flamekit::cli
