#include <fmt/format.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/commands/record_profile.h"
#include "cli/options/output_options.h"
#include "cli/options/profile_options.h"
#include "cli/options/record_options.h"
#include "cli/recording/closing_lines.h"

namespace flamekit::cli {
namespace {

std::string describe_progress(const RecordProgress& progress) {
  const auto counted = [](uint64_t count) {
    return group_digits(Weight(static_cast<int64_t>(count)));
  };
  std::string line =
      fmt::format("Recording: {:.1f} s", static_cast<double>(progress.elapsed.count()) / 1000);
  if (progress.samples) {
    line +=
        fmt::format(", {} samples, {} lost", counted(*progress.samples), counted(progress.lost));
  }
  return line + "; Ctrl-C stops";
}

int run_record(CommandLine& command_line, const Arguments& arguments, Console& console) {
  const OutputOptions outputs(command_line);
  const RecordOptions recording(command_line);
  const ProfileOptions profile(command_line, console);
  const PictureOptions picture(command_line);
  const auto dashes = std::ranges::find(arguments, "--");
  if (!command_line.parse({arguments.begin(), dashes})) return kDone;
  const RecordRequest request = recording.request(
      {dashes == arguments.end() ? dashes : dashes + 1, arguments.end()}, console);

  // The extension keeps a dot in the program's name from being taken for one.
  Destination destination = outputs.open(
      subject_of(request) + ".recording",
      request.command.empty() ? Arguments() : Arguments{request.command.front()}, profile.view(),
      picture, request.command.empty() ? StandardOutput::ours : StandardOutput::taken);
  RecordedProfile recorded =
      record_profile(recording.recorder(), request, profile.for_loading(destination.needs()),
                     [&](const RecordProgress& progress) {
                       console.show_progress([&] { return describe_progress(progress); });
                     });
  console.clear_progress();
  const Report hottest = hottest_functions(recorded.loaded, profile.view());
  destination.write(std::move(recorded.loaded), console);
  if (!hottest.rows.empty()) console.show(hottest);
  if (destination.path != kStandardStream && !destination.path.starts_with("/dev/")) {
    console.note(fmt::format("wrote {}; to open it: {}", destination.path,
                             command_that_opens(destination.path, destination.format)));
  }
  return recorded.exit_status;
}

}  // namespace

const Command kRecordCommand{
    .name = "record",
    .summary = "Profiles a program, and writes the result in any format.",
    .examples = R"(
  flamekit record -- ./server --port 80     until it ends, or until Ctrl-C
  flamekit record -p nginx -d 5m            a running program, for five minutes
  flamekit record --off-cpu -- make         the time that it waits, too)",
    .usage = "[-p PID|NAME] [-d TIME] [OPTIONS] [-- COMMAND...]",
    .featured = "--output --pid --all --duration --frequency --event --off-cpu --stacks --using",
    .body = run_record};

}  // namespace flamekit::cli
