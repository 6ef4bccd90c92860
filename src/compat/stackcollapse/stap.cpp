// stackcollapse-stap.pl: folds SystemTap's backtraces.
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/spelling.h"
#include "formats/probes/systemtap/reader.h"

namespace flamekit::compat {
namespace {

constexpr const char* kStapHelp =
    R"(Folds SystemTap backtraces that are each followed by a count.

Usage: stackcollapse-stap.pl [FILE...]
With no FILE, reads standard input.)";

// The script loses the module along with the offset, so a frame without an offset keeps it.
void label_stap_frame(const FrameInfo& frame, std::vector<Label>& labels) {
  std::string name(systemtap::without_offset_and_size(frame.name));
  if (name == frame.name && !frame.module.empty()) name.append(" [").append(frame.module) += ']';
  labels.push_back({.name = folded::safe_name(name)});
}

void add_stap_stacks(const Profile& profile, CallTree& tree) {
  tree.add(profile, {.weights = MetricId{}, .label = label_stap_frame});
}

}  // namespace

void run_stackcollapse_stap(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-stap.pl", kStapHelp);
  Arguments paths;
  command_line.operands("FILE", "SystemTap's output", paths);
  if (!command_line.parse(arguments)) return;
  collapse(paths, script_load_options("systemtap"), add_stap_stacks, console);
}

}  // namespace flamekit::compat
