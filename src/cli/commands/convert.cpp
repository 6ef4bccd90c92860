#include <fmt/format.h>

#include "base/release.h"
#include "base/unicode.h"
#include "cli/commands/commands.h"
#include "cli/options/input_options.h"
#include "cli/options/push_options.h"

namespace flamekit::cli {
namespace {

// A pipe can be read only once. The file comes first, so that it is there if the push fails.
void write_to_both(Destination file, Destination& server, const InputOptions& inputs,
                   Console& console) {
  LoadedProfile loaded = inputs.load(needs_of_both(file.needs(), server.needs()));
  LoadedProfile pushed = copy_for(loaded, server.needs());
  pushed.diagnostics = {};
  file.write(copy_for(std::exchange(loaded, {}), file.needs()), console);
  server.write(std::move(pushed), console);
}

int run_convert(CommandLine& command_line, const Arguments& arguments, Console& console) {
  bool wants_version = false;
  command_line.flag("--version", "Show the version", wants_version);
  const OutputOptions outputs(command_line);
  const PushOptions push(command_line);
  const InputOptions inputs(command_line, console);
  const PictureOptions picture(command_line);
  if (!command_line.parse(arguments)) return kDone;
  if (wants_version) {
    print_result(fmt::format("flamekit {}\n", release_number()));
    return kDone;
  }

  const Arguments& paths = inputs.paths();
  std::optional<Pushing> pushing = push.settle(paths, inputs.view(), console);
  const auto open_file = [&] {
    return outputs.open(paths.empty() ? "" : paths.front(), paths, inputs.view(), picture);
  };
  if (pushing) {
    Pusher pusher(*std::move(pushing), Pusher::Source::input, console);
    Destination server = pusher.open();
    outputs.names_output() ? write_to_both(open_file(), server, inputs, console)
                           : server.write(inputs.load(server.needs()), console);
    return kDone;
  }
  Destination destination = open_file();
  destination.write(inputs.load(destination.needs(), outputs.sources().embeds), console);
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
