// stackcollapse-bpftrace.pl: folds one of bpftrace's maps.
#include "analysis/roots.h"
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/lines.h"

namespace flamekit::compat {
namespace {

constexpr const char* kBpftraceHelp =
    R"(Folds bpftrace's map @, or else its first map that is keyed by a stack.

Usage: stackcollapse-bpftrace.pl [FILE...]
With no FILE, reads standard input.)";

void add_map(const Profile& profile, CallTree& tree, Console& console) {
  const MetricId map = profile.find_metric("@").value_or(MetricId{});
  if (profile.metrics.size() > 1) {
    console.warning("of several maps, only " + profile.metrics[map].name +
                    " was folded; flamekit --metric NAME --to folded picks another");
  }
  tree.add(profile, {.weights = map,
                     .root = root_namer(profile, RootBy::name),
                     .label = folded::labeler(/*with_kind_suffixes=*/false)});
}

}  // namespace

void run_stackcollapse_bpftrace(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-bpftrace.pl", kBpftraceHelp);
  Arguments paths;
  command_line.operands("FILE", "bpftrace's output", paths);
  if (!command_line.parse(arguments)) return;
  const auto shape = [&](const Profile& profile, CallTree& tree) {
    add_map(profile, tree, console);
  };
  collapse(paths, script_load_options("bpftrace"), shape, console);
}

}  // namespace flamekit::compat
