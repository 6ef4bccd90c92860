#include <fmt/format.h>

#include "base/text.h"
#include "formats/probes/dtrace/reader.h"
#include "io/named_file.h"
#include "record/drivers/driver.h"

namespace flamekit {
namespace {

class DtraceDriver final : public Driver {
 public:
  explicit DtraceDriver(const DriverJob& job) : job_(job) {}

  // The empty line shows that the probes are enabled.
  CommandWords command() override {
    std::string program = fmt::format(
        R"(BEGIN {{ printf("\n"); }} profile-{} {} {{ @[{}stack(), ustack()] = count(); }})",
        job_.request.frequency, job_.pid ? "/pid == $target/" : "/pid != 0/",
        job_.pid ? "" : "execname, ");
    if (job_.time_limit) {
      program += fmt::format(" tick-{}ms {{ exit(0); }}", job_.time_limit->count());
    }
    CommandWords arguments{"-q", "-x", "stackframes=100", "-x", "ustackframes=256", "-n", program};
    if (job_.pid) arguments.insert(arguments.end(), {"-p", std::to_string(*job_.pid)});
    return command_of("dtrace", arguments);
  }

  bool is_sampling() override { return contains(read_named_file(job_.standard_output), "\n"); }

  bool is_routine(std::string_view message) const override {
    return message.starts_with("dtrace: pid ") && message.ends_with(" has exited");
  }

  Input open_result(Diagnostics& /*diagnostics*/) override {
    return Input::open(job_.standard_output);
  }

 private:
  const DriverJob& job_;
};

}  // namespace

constinit const DrivenProfiler kDtrace{
    .name = "dtrace",
    .cure = "run as root; on macOS, it also needs: csrutil enable --without dtrace",
    .reader = dtrace::kReader,
    .make_driver = make_driver<DtraceDriver>,
    .prints_result = true};

}  // namespace flamekit
