// The commands. Their help, the manual and the shells' completions all come from these.
#pragma once

#include <span>

#include "console/command_line.h"
#include "console/console.h"

namespace flamekit::cli {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadUsage = 2;
inline constexpr int kGateFailed = 3;

struct Command {
  // `flamekit top`, or for the command that needs no name, `flamekit`.
  std::string program() const;

  int run(const Arguments& arguments, Console& console) const;
  std::vector<OptionInfo> options() const;

  std::string_view name;
  std::string_view summary;
  std::string_view examples;  // indented lines
  std::string_view usage;     // what follows the program
  std::string_view featured;  // the options that `--help` has room for

  // Declares its options, parses, and returns the exit status. Throws Error or UsageError.
  int (*body)(CommandLine& command_line, const Arguments& arguments, Console& console);
};

extern const Command kConvertCommand;
extern const Command kRecordCommand;
extern const Command kViewCommand;
extern const Command kTopCommand;
extern const Command kDiffCommand;
extern const Command kCompareCommand;
extern const Command kQueryCommand;
extern const Command kInfoCommand;
extern const Command kFormatsCommand;
extern const Command kGenerateCommand;

std::span<const Command* const> commands();

// What `flamekit formats` prints.
std::string list_formats();

}  // namespace flamekit::cli
