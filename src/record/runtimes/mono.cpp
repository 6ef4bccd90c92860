#include "record/runtimes/mono.h"

#include "base/text.h"
#include "record/runtimes/invocation.h"
#include "record/runtimes/jit_maps.h"
#include "record/runtimes/mono_process.h"

namespace flamekit::runtimes {
namespace {

struct MonoSetting {
  std::string_view variable;
  std::string_view option;
  char separator;
};
constexpr MonoSetting kMonoMap{"MONO_ENV_OPTIONS", "--jitmap", ' '};
constexpr MonoSetting kMonoFramePointers{"MONO_DEBUG", "disable_omit_fp", ','};

constexpr Reason kMonoUnprepared{
    Severity::note, "mono-restart",
    "methods lack names or callers, as mono cannot be asked for them once it runs; restart it with",
    ""};

size_t count_map_options(std::string_view options) {
  return split(options, kMonoMap.option).size() - 1;
}

size_t count_map_options(const Invocation& invocation) {
  return count_map_options(invocation.environment.get(kMonoMap.variable).value_or("")) +
         count_map_options(join(invocation.arguments, " "));
}

Assignment with_setting(const Invocation& invocation, const MonoSetting& setting) {
  const std::string own(invocation.environment.get(setting.variable).value_or(""));
  const std::string name(setting.variable);
  if (contains(own, setting.option)) return {name, own};
  return {name, std::string(setting.option) + (own.empty() ? "" : setting.separator + own)};
}

class Mono final : public Runtime {
 public:
  explicit Mono(const RuntimeContext& context) : context_(context), maps_(context) {}

  void prepare(Environment& environment) override {
    is_prepared_ = true;
    user_wants_maps_ = count_map_options(environment.get(kMonoMap.variable).value_or("")) > 0 ||
                       count_map_options(join(context_.request.command, " ")) > 0;
    for (const MonoSetting& setting : {kMonoMap, kMonoFramePointers}) {
      environment.prepend(setting.variable, setting.option, setting.separator);
    }
  }

  std::unique_ptr<FrameReader> meet(const MappedCode& code) override {
    const pid_t pid = code.map.task.pid;
    if (context_.session.find_symbol(code.map, "mono_jit_init")) {
      if (!running_.contains(pid)) meet_process(pid, code.was_there_before);
    } else if (const auto process = running_.find(pid); process != running_.end()) {
      if (const auto list = context_.session.find_symbol(code.map, MonoProcess::kStreamList)) {
        process->second->set_stream_list(list->address);
      }
    }
    return nullptr;
  }

  // Ctrl-C ends the program as it ends the recording, so `collect` alone would come too late.
  void tend() override {
    std::erase_if(running_, [](const auto& entry) { return !entry.second->read_map_buffer(); });
  }

  void collect() override { tend(); }
  void finish() override { maps_.remove_all(); }

 private:
  void meet_process(pid_t pid, bool was_there_before) {
    running_[pid] = std::make_shared<MonoProcess>(pid, context_.machine.architecture);
    context_.session.maps().watch_jit(pid, running_[pid]);
    const Invocation invocation = Invocation::of(pid);
    if (!is_prepared_ || was_there_before) return advise_restart(invocation);
    // One of the options is ours, and a script may have added another.
    if (!user_wants_maps_ && count_map_options(invocation) <= 1) maps_.add(pid);
  }

  void advise_restart(const Invocation& invocation) {
    const bool keeps_frame_pointers =
        contains(invocation.environment.get(kMonoFramePointers.variable).value_or(""),
                 kMonoFramePointers.option);
    if (invocation.arguments.empty()) return;
    if (keeps_frame_pointers && count_map_options(invocation) > 0) return;
    context_.diagnostics.report(
        kMonoUnprepared, {},
        restart_command(invocation, {with_setting(invocation, kMonoMap),
                                     with_setting(invocation, kMonoFramePointers)}));
  }

  RuntimeContext context_;
  bool is_prepared_ = false;
  bool user_wants_maps_ = false;
  RequestedJitMaps maps_;
  std::map<pid_t, std::shared_ptr<MonoProcess>> running_;
};

}  // namespace

std::unique_ptr<Runtime> make_mono(const RuntimeContext& context) {
  return std::make_unique<Mono>(context);
}

}  // namespace flamekit::runtimes
