#include "record/runtimes/node.h"

#include "base/text.h"
#include "record/runtimes/invocation.h"
#include "record/runtimes/jit_maps.h"
#include "record/runtimes/node_logs.h"

namespace flamekit::runtimes {
namespace {

constexpr std::string_view kNodeVariable = "NODE_OPTIONS";

// Without the second, all functions that are not compiled yet share the interpreter's one frame.
constexpr std::string_view kNodeFlags = "--perf-basic-prof --interpreted-frames-native-stack";

constexpr Reason kNodeUnprepared{
    Severity::note, "node-restart",
    "JavaScript has no names, as node cannot be asked for them once it runs; restart it with", ""};

// What the user's own options ask V8 to write.
struct WantedFiles {
  // V8 takes `_` for `-`. The options may be part of a shell's command.
  explicit WantedFiles(std::string_view options) {
    const std::string text = replace_all(options, "_", "-");
    map = contains(text, "--perf-basic-prof");
    dump = contains(text, "--perf-prof");
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view word = take_word(rest);
      log = log || word == "--prof" || word == "--prof-cpp";
    }
  }

  bool map = false;
  bool dump = false;
  bool log = false;
};

class Node final : public Runtime {
 public:
  explicit Node(const RuntimeContext& context) : context_(context), maps_(context) {}

  void prepare(Environment& environment) override {
    users_variable_ = environment.get(kNodeVariable).value_or("");
    environment.prepend(kNodeVariable, kNodeFlags, ' ');
    is_prepared_ = true;
  }

  std::unique_ptr<FrameReader> meet(const MappedCode& code) override {
    if (!context_.session.find_symbol(code.map, "node_module_register")) return nullptr;
    const pid_t pid = code.map.task.pid;
    if (!met_.insert(pid).second) return nullptr;
    const Invocation invocation = Invocation::of(pid);
    if (is_prepared_ && !code.was_there_before) {
      plan_removal(pid, invocation);
    } else {
      advise_restart(invocation);
    }
    return nullptr;
  }

  void tend() override { logs_.remove_open(); }

  void finish() override {
    logs_.remove_all();
    maps_.remove_all();
  }

 private:
  std::string users_options(const Invocation& invocation) const {
    // Of a process that has ended, all that is known is what the user gave to flamekit.
    if (invocation.arguments.empty()) {
      return users_variable_ + " " + join(context_.request.command, " ");
    }
    std::string variable(invocation.environment.get(kNodeVariable).value_or(""));
    const size_t ours = variable.find(kNodeFlags);
    if (ours != kNotFound) variable.erase(ours, kNodeFlags.size());
    return users_variable_ + " " + variable + " " + join(invocation.arguments, " ");
  }

  void plan_removal(pid_t pid, const Invocation& invocation) {
    const WantedFiles wanted(users_options(invocation));
    if (wanted.map) return;
    maps_.add(pid);
    if (!wanted.log && !wanted.dump) {
      logs_.add(pid, context_.machine.find_home(pid), invocation.folder);
    }
  }

  void advise_restart(const Invocation& invocation) {
    if (invocation.arguments.empty()) return;
    const std::string own(invocation.environment.get(kNodeVariable).value_or(""));
    const WantedFiles wanted(own + " " + join(invocation.arguments, " "));
    if (wanted.map || wanted.dump) return;
    const std::string value = std::string(kNodeFlags) + (own.empty() ? "" : " ") + own;
    context_.diagnostics.report(kNodeUnprepared, {},
                                restart_command(invocation, {{std::string(kNodeVariable), value}}));
  }

  RuntimeContext context_;
  bool is_prepared_ = false;
  std::string users_variable_;
  std::set<pid_t> met_;
  RequestedJitMaps maps_;
  IsolateLogs logs_;
};

}  // namespace

std::unique_ptr<Runtime> make_node(const RuntimeContext& context) {
  return std::make_unique<Node>(context);
}

}  // namespace flamekit::runtimes
