#include "cli/options/filter_options.h"

#include "pipeline/words.h"

namespace flamekit::cli {
namespace {

void declare_patterns(CommandLine& command_line, const std::string& name, const std::string& help,
                      std::vector<Pattern>& patterns) {
  command_line.option(name, "PATTERN", help,
                      [&patterns](const std::string& text) { patterns.emplace_back(text); });
}

void declare_interval(CommandLine& command_line, const std::string& name, const std::string& help,
                      std::optional<Interval>& interval) {
  command_line.option(name, "RANGE", help, [&interval, name](const std::string& text) {
    interval = Interval::parse(text, name);
  });
}

void declare_selection(CommandLine& command_line, Selection& select) {
  command_line.section("Selecting");
  declare_patterns(command_line, "--focus", "Keep the stacks that have such a frame", select.focus);
  declare_patterns(command_line, "--ignore", "Drop the stacks that have such a frame",
                   select.ignore);
  declare_patterns(command_line, "--thread", "Keep threads by name, by id, or as PID/TID",
                   select.threads);
  declare_patterns(command_line, "--process", "Keep processes by name, or by id", select.processes);
  command_line.option(
      "--label", "KEY=PATTERN", "Keep the samples that have such a label",
      [&select](const std::string& text) { select.labels.push_back(LabelFilter::parse(text)); });
  declare_interval(command_line, "--time", "Keep a part, such as 1.5s..3s from the start",
                   select.time);
  command_line.flag("--no-idle", "Drop the stacks that end in waiting", select.no_idle);
  declare_interval(command_line, "--born", "Keep allocations by when they were made", select.born);
  command_line.option("--freed", "RANGE", "Keep allocations by when they were freed, or: never",
                      [&select](const std::string& text) {
                        select.never_freed = text == "never";
                        select.freed = select.never_freed
                                           ? std::nullopt
                                           : std::optional(Interval::parse(text, "--freed"));
                      });
  declare_interval(command_line, "--lived", "Keep allocations by how long they lived",
                   select.lived);
}

void declare_edits(CommandLine& command_line, StackEdits& edit) {
  command_line.section("Reshaping");
  declare_patterns(command_line, "--hide", "Remove such frames; their callers get the cost",
                   edit.hide);
  declare_patterns(command_line, "--show-from", "Start each stack at such a frame", edit.show_from);
  declare_patterns(command_line, "--prune-from", "End each stack at such a frame", edit.prune_from);
  command_line.option(
      "--rename", "PATTERN=TEXT", "Replace parts of names; \\1 is the first group",
      [&edit](const std::string& text) { edit.renamings.push_back(Renaming::parse(text)); });
  command_line.flag("--collapse-recursion", "Merge a function's calls to itself",
                    edit.collapse_recursion);
  command_line.flag("--no-inline", "Remove inlined frames", edit.no_inline);
  command_line.flag("--no-kernel", "Remove kernel frames", edit.no_kernel);
  command_line.flag("--merge-pools", "Name worker-1 and worker-2 alike", edit.merge_pools);
  command_line.option("--root-label", "KEY", "Put this label's value under each stack",
                      edit.root_label);
  command_line.choice<Granularity>("--granularity", "What a frame is", granularity_words(),
                                   edit.granularity);
}

}  // namespace

void declare_filters(CommandLine& command_line, Filters& filters) {
  declare_selection(command_line, filters.select);
  declare_edits(command_line, filters.edit);
}

}  // namespace flamekit::cli
