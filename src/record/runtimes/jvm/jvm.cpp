#include "record/runtimes/jvm/jvm.h"

#include <fmt/format.h>

#include "base/text.h"
#include "record/runtimes/invocation.h"
#include "record/runtimes/jvm/flags.h"
#include "record/runtimes/jvm/mixed_stack.h"

namespace flamekit::runtimes {
namespace jvm {
namespace {

constexpr Reason kUnknownJvm{
    Severity::note, "jvm-unknown",
    "Java methods have no names, as flamekit reads only HotSpot 8 to 25 on x86-64",
    "record it with Flight Recorder, and give flamekit the .jfr file"};

constexpr Reason kCoarseJvm{
    Severity::note, "jvm-restart",
    "time in inlined Java methods may be shown in their callers or on nearby lines; for exact "
    "places, restart the JVM with",
    ""};

// Without it, compiled code knows its methods and lines only at calls and safepoints. It adds to
// the compilers' notes, and does not change the code that they make.
constexpr std::string_view kExactPlaces = "DebugNonSafepoints";

// Every launcher heeds this variable, also one that takes no options for the JVM.
std::string command_with_exact_places(pid_t pid) {
  constexpr std::string_view kVariable = "JAVA_TOOL_OPTIONS";
  const Invocation invocation = Invocation::of(pid);
  const std::string options =
      fmt::format("{} -XX:+UnlockDiagnosticVMOptions -XX:+{}",
                  invocation.environment.get(kVariable).value_or(""), kExactPlaces);
  return restart_command(invocation, {{std::string(kVariable), std::string(trim(options))}});
}

class JvmReader final : public FrameReader {
 public:
  JvmReader(const RuntimeContext& context, TableSymbols symbols, bool is_ours)
      : context_(context), symbols_(std::move(symbols)), is_ours_(is_ours) {}

  void rewalk(const StillThread& thread, const ThreadState& state,
              sampling::WalkedStack& stack) override {
    if (!has_started_ && has_started(thread.memory)) {
      begin_reading(thread);
      has_started_ = true;
    }
    if (stacks_) stacks_->rewalk(thread, state, stack);
  }

 private:
  // A program may load the library long before it starts a JVM, if it ever does.
  bool has_started(ProcessMemory& memory) {
    if (first_code_.offset == 0) first_code_ = call_stub_return_in(VmTables(memory, symbols_));
    return first_code_.of(memory) != 0;
  }

  void begin_reading(const StillThread& thread) {
    const VmTables tables(thread.memory, symbols_);
    std::optional<Layout> layout = read_layout(thread.memory, tables);
    if (!layout) {
      return context_.diagnostics.report(kUnknownJvm, {},
                                         fmt::format("JDK {}", release_of(thread.memory, tables)));
    }
    ask_for_exact_places(*layout, thread);
    stacks_.emplace(*std::move(layout), context_.session);
  }

  void ask_for_exact_places(const Layout& layout, const StillThread& thread) {
    const std::optional<Switch> flag = find_switch(layout, thread.memory, kExactPlaces);
    if (!flag || flag->is_on || !flag->is_default) return;
    if (is_ours_ && turn_on(thread.task.pid, *flag)) return;
    context_.diagnostics.report(kCoarseJvm, {}, command_with_exact_places(thread.task.pid));
  }

  RuntimeContext context_;
  TableSymbols symbols_;
  bool is_ours_;  // the recorded command started it; any other JVM is only read
  Field first_code_;
  bool has_started_ = false;
  std::optional<MixedStackReader> stacks_;
};

class Jvm final : public Runtime {
 public:
  explicit Jvm(const RuntimeContext& context) : context_(context) {}

  std::unique_ptr<FrameReader> meet(const MappedCode& code) override {
    if (!base_name(code.map.path).starts_with("libjvm.so")) return nullptr;
    std::optional<TableSymbols> symbols = find_table_symbols(context_.session, code.map);
    if (!symbols || context_.machine.architecture != Architecture::x86_64) {
      context_.diagnostics.report(kUnknownJvm, {}, code.map.path);
      return nullptr;
    }
    const RecordRequest& request = context_.request;
    const bool is_ours = request.pids.empty() && !request.whole_machine;
    return std::make_unique<JvmReader>(context_, *std::move(symbols), is_ours);
  }

 private:
  RuntimeContext context_;
};

}  // namespace
}  // namespace jvm

std::unique_ptr<Runtime> make_jvm(const RuntimeContext& context) {
  return std::make_unique<jvm::Jvm>(context);
}

}  // namespace flamekit::runtimes
