// stackcollapse-vtune.pl: `module!function`, in milliseconds.
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/spelling.h"

namespace flamekit::compat {
namespace {

constexpr const char* kVtuneHelp = R"(Folds VTune's top-down CSV report.

Usage: stackcollapse-vtune.pl [FILE...]
With no FILE, reads standard input.)";

void label_vtune_frame(const FrameInfo& frame, std::vector<Label>& labels) {
  const std::string module = frame.module.empty() ? "" : std::string(frame.module) + "!";
  labels.push_back({.name = folded::safe_name(module + std::string(frame.name))});
}

void add_vtune_tree(Profile& profile, CallTree& tree) {
  convert_to_milliseconds(profile);
  tree.add(profile, {.weights = MetricId{}, .label = label_vtune_frame});
}

}  // namespace

void run_stackcollapse_vtune(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-vtune.pl", kVtuneHelp);
  Arguments paths;
  command_line.operands("FILE", "Call trees", paths);
  if (!command_line.parse(arguments)) return;
  collapse(paths, script_load_options("vtune"), add_vtune_tree, console);
}

}  // namespace flamekit::compat
