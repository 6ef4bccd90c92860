#include "base/error.h"
#include "base/text.h"
#include "formats/apple/sample/reader.h"
#include "record/drivers/driver.h"

namespace flamekit {
namespace {

class SampleDriver final : public Driver {
 public:
  explicit SampleDriver(const DriverJob& job) : job_(job), report_(job.folder / "sample.txt") {}

  // It takes whole seconds, and whole milliseconds between samples.
  CommandWords command() override {
    if (!job_.pid) throw UsageError("sample records one process; for -a, pass --using xctrace");
    const auto seconds =
        std::chrono::ceil<std::chrono::seconds>(job_.time_limit.value_or(std::chrono::days(1)));
    const unsigned frequency = job_.request.frequency;
    const unsigned interval = std::max(1U, (1000 + frequency / 2) / frequency);
    return command_of("sample", {std::to_string(*job_.pid), std::to_string(seconds.count()),
                                 std::to_string(interval), "-mayDie", "-file", report_});
  }

  bool is_sampling() override { return job_.has_printed("Sampling "); }

  bool is_routine(std::string_view message) const override {
    return starts_with_any(
        message, {"Sampling process ", "Sampling completed", "Sample analysis of process "});
  }

  Input open_result(Diagnostics& /*diagnostics*/) override { return Input::open(report_); }

 private:
  const DriverJob& job_;
  std::filesystem::path report_;
};

}  // namespace

constinit const DrivenProfiler kSample{
    .name = "sample",
    .cure = "it comes with macOS, and needs root for another user's process",
    .reader = sample::kReader,
    .make_driver = make_driver<SampleDriver>};

}  // namespace flamekit
