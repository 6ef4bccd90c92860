#include "cli/options/input_options.h"

#include <unistd.h>

#include "base/error.h"
#include "pipeline/named.h"

namespace flamekit::cli {

InputOptions::InputOptions(CommandLine& command_line, Console& console)
    : console_(console), profile_(command_line, console) {
  command_line.operands("INPUT", "Profiles to read and merge", paths_);
  command_line.section("Reading");
  command_line.option("--from", "FORMAT", "The input's format, if its content does not show it",
                      [this](const std::string& name) { format_ = &input_format_named(name); });
  command_line.suggest(names_of(input_formats()));
  command_line.option("--unit", "UNIT",
                      "The unit of folded weights: ns, us, ms, s, bytes or any noun", unit_);
}

LoadOptions InputOptions::for_loading(Needs needs) const {
  LoadOptions options = profile_.for_loading(needs);
  options.format = format_;
  options.read.unit = unit_;
  options.progress = console_.progress();
  return options;
}

LoadedProfile InputOptions::load(Needs needs, bool keeps_binaries) const {
  LoadOptions options = for_loading(needs);
  options.keeps_binaries = keeps_binaries;
  return load(paths_, options);
}

LoadedProfile InputOptions::load(const Arguments& paths, const LoadOptions& options) const {
  if (paths.empty() && isatty(STDIN_FILENO) != 0) {
    throw UsageError("no input; name a profile or pipe one in, or see flamekit --help");
  }
  LoadedProfile loaded = load_profile(paths, options);
  console_.clear_progress();
  return loaded;
}

}  // namespace flamekit::cli
