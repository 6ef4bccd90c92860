#include <fmt/format.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "formats/apple/xctrace/bundle.h"
#include "formats/apple/xctrace/reader.h"
#include "io/process.h"
#include "record/drivers/driver.h"

namespace flamekit {
namespace {

class XctraceDriver final : public Driver {
 public:
  explicit XctraceDriver(const DriverJob& job)
      : job_(job),
        bundle_(job.folder / "run.trace"),
        notification_(fmt::format("flamekit.tracing-started.{}", getpid())) {
    // notifyutil ends when the notification is posted, and must be listening before that.
    const CommandWords listen = command_of("notifyutil", {"-1", notification_});
    if (!listen.empty() && !job.request.command.empty()) {
      listener_.emplace(listen, OutputFiles{job.folder / "heard", job.folder / "not-heard"},
                        Environment::of_this_process());
    }
  }

  // The template fixes the frequency, at 1,000 Hz. Nobody would see a prompt, or could answer it.
  CommandWords command() override {
    std::optional<CommandWords> command = xctrace::find_xctrace();
    if (!command) return {};
    const auto add = [&](const CommandWords& words) {
      command->insert(command->end(), words.begin(), words.end());
    };
    add({"record", "--template", "Time Profiler", "--output", bundle_, "--no-prompt",
         "--notify-tracing-started", notification_});
    if (job_.time_limit) add({"--time-limit", fmt::format("{}ms", job_.time_limit->count())});
    job_.pid ? add({"--attach", std::to_string(*job_.pid)}) : add({"--all-processes"});
    return *std::move(command);
  }

  // Its words come before it samples, so they count only if nobody listens for the notification.
  bool is_sampling() override {
    if (listener_ && !listener_->status()) return false;
    return (listener_ && listener_->status() == 0) || job_.has_printed("Ctrl-C");
  }

  bool is_routine(std::string_view message) const override {
    return starts_with_any(message, {"Starting recording", "Ctrl-C to stop", "Stopping recording",
                                     "Reached specified time limit", "Target app exited",
                                     "Recording completed.", "Output file saved"});
  }

  Input open_result(Diagnostics& /*diagnostics*/) override {
    std::optional<Input> input = exists(bundle_) ? xctrace::open_bundle(bundle_) : std::nullopt;
    if (!input) throw Error("xctrace wrote no recording; check that Instruments can record");
    return *std::move(input);
  }

 private:
  const DriverJob& job_;
  std::filesystem::path bundle_;
  std::string notification_;
  std::optional<Process> listener_;
};

}  // namespace

constinit const DrivenProfiler kXctrace{.name = "xctrace",
                                        .cure = "install Xcode, or pass --using sample",
                                        .reader = xctrace::kReader,
                                        .make_driver = make_driver<XctraceDriver>,
                                        .longest_start = std::chrono::seconds(60)};

}  // namespace flamekit
