// stackcollapse-sample.awk: folds the call graph of macOS's sample.
#include "base/text.h"
#include "compat/collapse.h"
#include "compat/scripts.h"
#include "formats/interchange/folded/spelling.h"

namespace flamekit::compat {
namespace {

constexpr const char* kSampleHelp =
    R"(Folds the call graph of macOS's sample, without the stacks that end in a known wait.

Usage: stackcollapse-sample.awk [MODULES=0] [REPORT...]
MODULES=0 leaves module names out.
With no REPORT, reads standard input.)";

constexpr std::string_view kWaitingModule = "libsystem_kernel`";
constexpr std::string_view kWaitingFunctions[] = {
    "__psynch_cvwait",    "__select", "__semwait_signal", "__ulock_wait", "__wait4",
    "__workq_kernreturn", "kevent",   "mach_msg_trap",    "read",         "semaphore_wait_trap"};

// module`first.second, from the first two words of the name.
std::string script_name(const FrameInfo& frame, bool with_modules) {
  std::string name;
  if (with_modules && !frame.module.empty()) name = replace_all(frame.module, ".dylib", "") + "`";
  std::string_view words = frame.name;
  name += take_word(words);
  if (const std::string_view second = take_word(words); !second.empty()) {
    name.append(".").append(second);
  }
  return folded::safe_name(name);
}

bool is_waiting(std::string_view name) {
  take_prefix(name, kWaitingModule);
  return std::count(std::begin(kWaitingFunctions), std::end(kWaitingFunctions), name) > 0;
}

// Stacks without weight are not printed.
void clear_waiting_stacks(Profile& profile, bool with_modules) {
  std::vector<bool> waits;
  for (const FrameId frame : ids_of(profile.frames)) {
    waits.push_back(is_waiting(script_name(describe(profile, frame), with_modules)));
  }
  for (SampleTable& table : profile.tables) {
    for (size_t row = 0; row < table.size(); ++row) {
      if (waits[index_of(profile.stacks.frame(table.stacks[row]))]) table.weights.front()[row] = {};
    }
  }
}

}  // namespace

void run_stackcollapse_sample(const Arguments& arguments, Console& console) {
  CommandLine command_line("stackcollapse-sample.awk", kSampleHelp);
  Arguments operands;
  command_line.operands("REPORT", "Output of sample", operands);
  if (!command_line.parse(arguments)) return;

  Arguments paths;
  bool with_modules = true;
  for (std::string_view operand : operands) {
    if (take_prefix(operand, "MODULES=")) {  // awk takes assignments among its operands
      with_modules = !operand.empty() && operand != "0";
    } else {
      paths.emplace_back(operand);
    }
  }
  const auto label = [=](const FrameInfo& frame, std::vector<Label>& labels) {
    labels.push_back({.name = script_name(frame, with_modules)});
  };
  const auto add_running_stacks = [&](Profile& profile, CallTree& tree) {
    clear_waiting_stacks(profile, with_modules);
    tree.add(profile, {.weights = MetricId{}, .label = label});
  };
  collapse(paths, script_load_options("sample"), add_running_stacks, console);
}

}  // namespace flamekit::compat
