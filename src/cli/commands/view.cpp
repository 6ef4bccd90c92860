#include <filesystem>

#include "base/unicode.h"
#include "cli/commands/commands.h"
#include "cli/exploring/exploring.h"
#include "cli/options/output_options.h"
#include "io/process.h"
#include "io/shell_words.h"
#include "pipeline/captions.h"

namespace flamekit::cli {
namespace {

std::optional<std::string> find_opener() {
#ifdef __APPLE__
  return environment("SSH_CONNECTION").empty() ? find_program("open") : std::nullopt;
#else
  const bool has_display =
      !environment("DISPLAY").empty() || !environment("WAYLAND_DISPLAY").empty();
  return has_display ? find_program("xdg-open") : std::nullopt;
#endif
}

void view_in_terminal(const CommandLine& command_line, const InputOptions& inputs,
                      const SourceOptions& sources, Console& console) {
  const terminal::Terminal terminal = take_terminal(command_line, console);
  // The screen applies the filters itself, so that they can be taken off.
  LoadOptions loading = inputs.for_loading(kNeedsOfExploring);
  loading.filters = {};
  loading.keeps_binaries = true;
  LoadedProfile loaded = inputs.load(inputs.paths(), loading);
  choose_metric(loaded.profile, inputs.view());

  terminal::Exploration exploration = exploration_for(inputs.view(), sources);
  exploration.sources.profile_date = date_of_oldest(inputs.paths());
  exploration.state.filters = given_filters(command_line);
  std::string title = title_for(loaded.origins);
  terminal::CommandSource source{as_operands(inputs.paths())};
  add_reading_options(command_line, source.words);
  exploration.subject = subject_for_terminal(std::move(loaded), std::move(title));
  explore(terminal, std::move(exploration), source, console);
}

int run_view(CommandLine& command_line, const Arguments& arguments, Console& console) {
  bool is_in_terminal = false;
  command_line.flag("--terminal", "Explore it here, without a browser", is_in_terminal);
  const OutputOptions outputs(command_line);
  const InputOptions inputs(command_line, console);
  const PictureOptions picture(command_line);
  if (!command_line.parse(arguments)) return kDone;
  if (is_in_terminal) {
    view_in_terminal(command_line, inputs, outputs.sources(), console);
    return kDone;
  }

  const Arguments& paths = inputs.paths();
  Destination destination = outputs.open(paths.empty() ? "" : paths.front(), paths, inputs.view(),
                                         picture, StandardOutput::taken);
  destination.write(inputs.load(destination.needs(), outputs.sources().embeds), console);
  if (destination.path == kStandardStream) return kDone;
  // An absolute path cannot be taken for an option.
  const std::optional<std::string> opener = find_opener();
  if (opener) launch({*opener, std::filesystem::absolute(destination.path)});
  print_result(printable(destination.path) + "\n");
  if (!opener && output_terminal()) {
    const bool is_page = destination.format.name == "html";
    Arguments command = as_operands(paths.empty() && is_page ? Arguments{destination.path} : paths);
    command.insert(command.begin(), {"flamekit", "view", "--terminal"});
    console.note("there is no display to open it on; to explore it here: " + for_shell(command));
  }
  return kDone;
}

}  // namespace

const Command kViewCommand{
    .name = "view",
    .summary = "Opens a profile to explore, as a page or in the terminal.",
    .examples = R"(
  flamekit view perf.data
  flamekit view perf.data --embed-source    with source lines and instructions
  flamekit view perf.data --terminal        here, as over ssh)",
    .usage = "[INPUT...] [-o FILE] [OPTIONS]",
    .featured = "--terminal --output --embed-source --source-root --metric --focus --thread --time",
    .body = run_view};

}  // namespace flamekit::cli
