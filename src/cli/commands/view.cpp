#include <filesystem>

#include "base/unicode.h"
#include "cli/commands/commands.h"
#include "cli/options/input_options.h"
#include "cli/options/output_options.h"
#include "io/process.h"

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

int run_view(CommandLine& command_line, const Arguments& arguments, Console& console) {
  const OutputOptions outputs(command_line);
  const InputOptions inputs(command_line, console);
  const PictureOptions picture(command_line);
  if (!command_line.parse(arguments)) return kDone;

  const Arguments& paths = inputs.paths();
  Destination destination = outputs.open(paths.empty() ? "" : paths.front(), paths, inputs.view(),
                                         picture, StandardOutput::taken);
  destination.write(inputs.load(destination.needs()), console);
  if (destination.path == kStandardStream) return kDone;
  // An absolute path cannot be taken for an option.
  if (const auto opener = find_opener())
    launch({*opener, std::filesystem::absolute(destination.path)});
  print_result(printable(destination.path) + "\n");
  return kDone;
}

}  // namespace

const Command kViewCommand{
    .name = "view",
    .summary = "Writes a page in which to explore a profile, and opens it.",
    .examples = R"(
  flamekit view perf.data
  flamekit view perf.data --embed-source    with the text of the source files)",
    .usage = "[INPUT...] [-o FILE] [OPTIONS]",
    .featured = "--output --embed-source --source-root --metric --focus --thread --time",
    .body = run_view};

}  // namespace flamekit::cli
