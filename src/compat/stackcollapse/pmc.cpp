// stackcollapse-pmc.pl: folds the call graph of FreeBSD's pmcstat -G.
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/lines.h"

namespace flamekit::compat {
namespace {

constexpr const char* kPmcHelp =
    R"(Folds the call graph that pmcstat -G writes, adding up the samples of all events.

Usage: stackcollapse-pmc.pl [GRAPH...]
With no GRAPH, reads standard input.)";

void add_every_event(const Profile& profile, CallTree& tree) {
  for (const MetricId event : ids_of(profile.metrics)) {
    tree.add(profile, {.weights = event, .label = folded::labeler(/*with_kind_suffixes=*/false)});
  }
}

}  // namespace

void run_stackcollapse_pmc(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-pmc.pl", kPmcHelp);
  Arguments paths;
  command_line.operands("GRAPH", "Output of pmcstat -G", paths);
  if (!command_line.parse(arguments)) return;
  collapse(paths, script_load_options("pmcstat"), add_every_event, console);
}

}  // namespace flamekit::compat
