// stackcollapse-gdb.pl: folds gdb's backtraces.
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/spelling.h"

namespace flamekit::compat {
namespace {

constexpr const char* kGdbHelp =
    R"(Folds the output of gdb's `thread apply all bt`: each thread is one sample.

Usage: stackcollapse-gdb.pl [INPUT...]
With no INPUT, reads standard input.)";

void add_label(const FrameInfo& frame, std::vector<Label>& labels) {
  labels.push_back({folded::safe_name(frame.name.empty() ? kUnknownName : frame.name)});
}

void add_gdb_threads(const Profile& profile, CallTree& tree) {
  tree.add(profile, {.weights = MetricId{}, .label = add_label});
}

}  // namespace

void run_stackcollapse_gdb(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-gdb.pl", kGdbHelp);
  Arguments paths;
  command_line.operands("INPUT", "Backtraces", paths);
  if (!command_line.parse(arguments)) return;
  collapse(paths, script_load_options("gdb"), add_gdb_threads, console);
}

}  // namespace flamekit::compat
