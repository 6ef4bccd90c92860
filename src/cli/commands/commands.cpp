#include "cli/commands/commands.h"

#include <fmt/format.h>

namespace flamekit::cli {
namespace {

constexpr const Command* kCommands[] = {
    &kConvertCommand, &kRecordCommand, &kViewCommand, &kTopCommand,     &kDiffCommand,
    &kCompareCommand, &kQueryCommand,  &kInfoCommand, &kFormatsCommand, &kGenerateCommand};

}  // namespace

std::span<const Command* const> commands() { return kCommands; }

std::string Command::program() const {
  return this == &kConvertCommand ? "flamekit" : fmt::format("flamekit {}", name);
}

int Command::run(const Arguments& arguments, Console& console) const {
  CommandLine command_line(
      program(), fmt::format("{}\n{}\n\nUsage: {} {}", summary, examples, program(), usage));
  if (!featured.empty()) command_line.feature(featured);
  return body(command_line, arguments, console);
}

std::vector<OptionInfo> Command::options() const {
  CommandLine command_line(program(), "");
  if (!featured.empty()) command_line.feature(featured);
  command_line.only_declare();
  Console unused(program());
  body(command_line, {}, unused);
  return command_line.options();
}

}  // namespace flamekit::cli
