// stackcollapse-recursive.pl: merges each run of one frame in folded stacks.
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/lines.h"

namespace flamekit::compat {
namespace {

constexpr const char* kRecursiveHelp =
    R"(Merges direct recursion in folded stacks: a;b;b;c becomes a;b;c.

Usage: stackcollapse-recursive.pl [FOLDED...]
With no FOLDED, reads standard input.)";

void add_without_recursion(const Profile& profile, CallTree& tree) {
  tree.add(profile, {.weights = MetricId{},
                     .label = folded::labeler(/*with_kind_suffixes=*/true),
                     .collapse_recursion = true});
}

}  // namespace

void run_stackcollapse_recursive(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-recursive.pl", kRecursiveHelp);
  Arguments paths;
  command_line.operands("FOLDED", "Folded stacks", paths);
  if (!command_line.parse(arguments)) return;
  collapse(paths, script_load_options("folded"), add_without_recursion, console);
}

}  // namespace flamekit::compat
