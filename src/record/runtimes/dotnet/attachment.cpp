#include "record/runtimes/dotnet/attachment.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "record/linux/threads.h"

namespace flamekit::runtimes::dotnet {
namespace {

using namespace std::chrono_literals;

constexpr Reason kUnprepared{Severity::note, "dotnet-restart",
                             "methods have no names, as .NET is older than 8 or does not answer on "
                             "its diagnostics socket; restart it with",
                             ""};

// The socket is there sooner, but to ask for methods then crashes the process.
bool has_started_up(pid_t pid) {
  return std::ranges::any_of(
      threads_of(pid), [pid](pid_t tid) { return name_of_thread(pid, tid) == ".NET Finalizer"; });
}

}  // namespace

Attachment::Attachment(const RuntimeContext& context, pid_t pid, Invocation invocation)
    : context_(context),
      pid_(pid),
      invocation_(std::move(invocation)),
      home_(context.machine.find_home(pid)),
      port_(pid, home_, invocation_) {}

void Attachment::proceed(std::chrono::milliseconds time) {
  if (stage_ == Stage::starting && has_started_up(pid_)) {
    // The map goes on where .NET 10 gives up the dump; see `kStubs`.
    request_ = port_.start_writing(Files::map_and_dump);
    stage_ = Stage::asked;
  }
  if (stage_ != Stage::asked) return;
  const std::optional<bool> has_succeeded = request_.wait(time);
  if (!has_succeeded) return;
  stage_ = *has_succeeded ? Stage::writing : Stage::refused;
  if (stage_ == Stage::writing) take_files();
}

void Attachment::finish() {
  constexpr auto kPatience = 2s;
  if (stage_ == Stage::asked) proceed(kPatience);
  if (stage_ != Stage::writing) advise_restart();
  // A runtime that has yet to answer takes the commands in their order.
  if (stage_ == Stage::writing || stage_ == Stage::asked) port_.stop_writing().wait(kPatience);
}

// Once the session has them open they need no names, so even a crash of ours leaves nothing.
void Attachment::take_files() {
  const std::string folder =
      find_setting(kFolder, invocation_.environment).value_or(std::string(kDefaultFolder));
  const std::string dump = fmt::format("{}/jit-{}.dump", folder, home_.pid);
  sampling::MapRecord record;
  record.task = {pid_, pid_};
  record.path = dump;
  context_.session.map(record);
  context_.session.maps().hold_jit_map(pid_, home_);
  unlink((home_.root + dump).c_str());
  unlink(fmt::format("{}{}/perf-{}.map", home_.root, folder, home_.pid).c_str());
}

void Attachment::advise_restart() const {
  context_.diagnostics.report(
      kUnprepared, {},
      restart_command(invocation_, {{variable_for(kEnabled), value_for(Files::dump)},
                                    {variable_for(kStubs), std::string(kEachStub)}}));
}

}  // namespace flamekit::runtimes::dotnet
