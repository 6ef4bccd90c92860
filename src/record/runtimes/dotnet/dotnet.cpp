#include "record/runtimes/dotnet/dotnet.h"

#include "record/linux/threads.h"
#include "record/process_maps.h"
#include "record/processes.h"
#include "record/runtimes/dotnet/attachment.h"
#include "record/runtimes/dotnet/dump_folder.h"
#include "record/runtimes/dotnet/stubs.h"

namespace flamekit::runtimes {
namespace dotnet {
namespace {

using namespace std::chrono_literals;

// By its own settings, or for another profiler. To stop our files would stop those too.
bool writes_names_already(pid_t pid, const Invocation& invocation) {
  const auto wanted = find_wanted_files(invocation.environment);
  return wanted.value_or(Files::none) != Files::none || contains(mappings_of(pid), "/jit-");
}

// If the runtime writes a dump, whether it goes on with it to the end; see `kStubs`.
bool keeps_to_its_dump(const Invocation& invocation) {
  const auto stubs = find_setting(kStubs, invocation.environment);
  return stubs == kEachStub || stubs == kNoStubs;
}

class Dotnet final : public Runtime {
 public:
  explicit Dotnet(const RuntimeContext& context) : context_(context) {}

  void prepare(Environment& environment) override { folder_.emplace(environment); }

  std::unique_ptr<FrameReader> meet(const MappedCode& code) override {
    const pid_t pid = code.map.task.pid;
    // This table for debuggers is in libcoreclr.so, or in a program published as a single file.
    if (!started_.contains(pid) && !attached_.contains(pid) &&
        context_.session.find_symbol(code.map, "g_dacTable")) {
      meet_process(pid, folder_ && !code.was_there_before);
    }
    if (const auto stubs = stubs_.find(pid); stubs != stubs_.end())
      stubs->second->note_mapping(code.map);
    return nullptr;
  }

  void tend() override {
    for (auto& [pid, attachment] : attached_) attachment.proceed(0ms);
  }

  void collect() override {
    if (folder_) folder_->release_maps();
  }

  void finish() override {
    collect();
    folder_.reset();
    for (auto& [pid, attachment] : attached_) attachment.finish();
    for (const auto& [pid, port] : started_) {
      if (!is_running(pid)) port.remove_files();
    }
  }

 private:
  void meet_process(pid_t pid, bool is_prepared) {
    Invocation invocation = Invocation::of(pid);
    if (invocation.arguments.empty()) return;
    if (is_prepared) started_.try_emplace(pid, pid, context_.machine.find_home(pid), invocation);
    if (keeps_to_its_dump(invocation)) watch_stubs(pid);
    if (is_prepared || context_.request.whole_machine || writes_names_already(pid, invocation))
      return;
    // Most answer within this time, and then the first samples are whole too.
    attached_.try_emplace(pid, context_, pid, std::move(invocation)).first->second.proceed(50ms);
  }

  void watch_stubs(pid_t pid) {
    const auto stubs = std::make_shared<UnlistedStubs>(pid, context_.machine.architecture);
    // The runtime's code may lie before its library, and then it has been met already.
    const std::string listing = mappings_of(pid);
    for (const sampling::MapRecord& map : code_mappings(pid, listing)) stubs->note_mapping(map);
    context_.session.maps().watch_jit(pid, stubs);
    stubs_[pid] = stubs;
  }

  RuntimeContext context_;
  std::optional<DumpFolder> folder_;
  std::map<pid_t, DiagnosticsPort> started_;
  std::map<pid_t, std::shared_ptr<UnlistedStubs>> stubs_;
  std::map<pid_t, Attachment> attached_;
};

}  // namespace
}  // namespace dotnet

std::unique_ptr<Runtime> make_dotnet(const RuntimeContext& context) {
  return std::make_unique<dotnet::Dotnet>(context);
}

}  // namespace flamekit::runtimes
