// stackcollapse-xdebug.php: folds Xdebug's function traces.
#include "compat/collapse.h"
#include "compat/scripts.h"

namespace flamekit::compat {
namespace {

constexpr const char* kXdebugHelp =
    R"(Folds Xdebug's function traces.

Usage: stackcollapse-xdebug.php [-t | -c] [FILE...]
With no FILE, reads standard input.)";

void weigh_in_microseconds(SampleTable& calls) {
  for (Weight& weight : calls.weights.front()) {
    weight = Weight::from_digits(weight.digits(0), 3).value_or(weight);
  }
}

// On a timeline, a call's first callee is the next row.
void count_calls_without_callees(SampleTable& calls, const StackTable& stacks) {
  for (size_t row = 0; row < calls.size(); ++row) {
    const bool has_callee =
        row + 1 < calls.size() && stacks.parent(calls.stacks[row + 1]) == calls.stacks[row];
    calls.weights.front()[row] = Weight(has_callee ? 0 : 1);
  }
}

}  // namespace

void run_stackcollapse_xdebug(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-xdebug.php", kXdebugHelp);
  Arguments paths;
  bool counts = false;
  command_line.flag("-t", "Weigh by self time in microseconds (the default)", [] {});
  command_line.flag("-c", "Count the calls that call nothing else", counts);
  command_line.operands("FILE", "Function traces", paths);
  if (!command_line.parse(arguments)) return;

  LoadOptions options = script_load_options("xdebug");
  options.needs.timeline = counts;
  const auto add_calls = [&](Profile& profile, CallTree& tree) {
    for (SampleTable& calls : profile.tables) {
      counts ? count_calls_without_callees(calls, profile.stacks) : weigh_in_microseconds(calls);
    }
    tree.add(profile,
             {.weights = MetricId{}, .label = folded::labeler(/*with_kind_suffixes=*/false)});
  };
  collapse(paths, options, add_calls, console);
}

}  // namespace flamekit::compat
