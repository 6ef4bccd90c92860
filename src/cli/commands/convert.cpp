#include <fmt/format.h>

#include "base/release.h"
#include "base/unicode.h"
#include "cli/commands/commands.h"
#include "cli/options/input_options.h"
#include "cli/options/output_options.h"

namespace flamekit::cli {
namespace {

int run_convert(CommandLine& command_line, const Arguments& arguments, Console& console) {
  bool wants_version = false;
  command_line.flag("--version", "Show the version", wants_version);
  const OutputOptions outputs(command_line);
  const InputOptions inputs(command_line, console);
  const PictureOptions picture(command_line);
  if (!command_line.parse(arguments)) return kDone;
  if (wants_version) {
    print_result(fmt::format("flamekit {}\n", release_number()));
    return kDone;
  }

  const Arguments& paths = inputs.paths();
  Destination destination =
      outputs.open(paths.empty() ? "" : paths.front(), paths, inputs.view(), picture);
  destination.write(inputs.load(destination.needs()), console);
  if (destination.was_named_for_user) print_result(printable(destination.path) + "\n");
  return kDone;
}

}  // namespace

const Command kConvertCommand{.name = "convert",
                              .summary = "Any profile in; a flame graph or another format out.",
                              .examples = R"(
  flamekit record -- ./program              profile a program
  flamekit view perf.data                   explore a profile in the browser
  flamekit perf.data -o flame.svg           draw it
  flamekit perf.data -o cpu.pb.gz           convert it
  flamekit top perf.data                    list the costliest functions
  flamekit diff old.data new.data           compare two profiles
  flamekit query perf.data                  ask it anything, in SQL
  flamekit info perf.data                   see what it holds
  flamekit formats                          list the formats)",
                              .usage = "[INPUT...] [-o FILE] [OPTIONS]",
                              .featured = "--output --to --metric --focus --thread --version",
                              .body = run_convert};

}  // namespace flamekit::cli
