// stackcollapse-vsprof.pl: names without their spaces, and no row for the process.
#include "base/text.h"
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/spelling.h"

namespace flamekit::compat {
namespace {

constexpr const char* kVsprofHelp = R"(Folds Visual Studio's exported call tree.

Usage: stackcollapse-vsprof.pl [FILE...]
With no FILE, reads standard input.)";

void label_vsprof_frame(const FrameInfo& frame, std::vector<Label>& labels) {
  if (frame.kind == FrameKind::group && frame.name != kNoStackName) return;
  std::string name = folded::safe_name(frame.name);
  if (frame.name != kNoStackName) std::erase_if(name, is_blank);
  labels.push_back({.name = std::move(name)});
}

void add_vsprof_tree(Profile& profile, CallTree& tree) {
  convert_to_milliseconds(profile);
  tree.add(profile, {.weights = MetricId{}, .label = label_vsprof_frame});
}

}  // namespace

void run_stackcollapse_vsprof(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-vsprof.pl", kVsprofHelp);
  Arguments paths;
  command_line.operands("FILE", "Call trees", paths);
  if (!command_line.parse(arguments)) return;
  collapse(paths, script_load_options("vs-csv"), add_vsprof_tree, console);
}

}  // namespace flamekit::compat
