// stackcollapse-instruments.pl: the names as they stand, in milliseconds.
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/lines.h"

namespace flamekit::compat {
namespace {

constexpr const char* kInstrumentsHelp =
    R"(Folds an Instruments call tree, from Deep Copy or a CSV export.

Usage: stackcollapse-instruments.pl [FILE...]
With no FILE, reads standard input.)";

void add_instruments_tree(Profile& profile, CallTree& tree) {
  convert_to_milliseconds(profile);
  tree.add(profile,
           {.weights = MetricId{}, .label = folded::labeler(/*with_kind_suffixes=*/false)});
}

}  // namespace

void run_stackcollapse_instruments(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-instruments.pl", kInstrumentsHelp);
  Arguments paths;
  command_line.operands("FILE", "Call trees", paths);
  if (!command_line.parse(arguments)) return;
  collapse(paths, script_load_options("instruments-deep-copy"), add_instruments_tree, console);
}

}  // namespace flamekit::compat
