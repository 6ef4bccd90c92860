// Opens a profile in the terminal, for `view --terminal` and `diff --terminal`.
#pragma once

#include "cli/options/input_options.h"
#include "terminal/command.h"
#include "terminal/explorer.h"

namespace flamekit::cli {

// The user may yet filter by any of these, or ask for lines and instructions.
inline constexpr Needs kNeedsOfExploring{
    .timeline = true, .files = true, .locations = true, .tags = true, .symbols = true};

// All but the subject and the state's filters, from the options of any command.
terminal::Exploration exploration_for(const ViewOptions& view, const SourceOptions& sources);

terminal::Subject subject_for_terminal(LoadedProfile loaded, std::string title);

std::vector<GivenArgument> given_filters(const CommandLine& command_line);

// As a command that is printed may have them: a URL is without its secrets.
Arguments as_operands(const Arguments& inputs);

// Adds the options that say how inputs are read and named, for a command that reads them again.
void add_reading_options(const CommandLine& command_line, Arguments& words);

// Until the user leaves. It then prints the profile's notes, and the command for the last view.
void explore(const terminal::Terminal& terminal, terminal::Exploration exploration,
             const terminal::CommandSource& source, Console& console);

// For `--terminal`. Throws UsageError if a file is asked for too, and tells of options for
// pictures.
terminal::Terminal take_terminal(const CommandLine& command_line, Console& console);

}  // namespace flamekit::cli
