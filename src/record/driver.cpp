#include "record/driver.h"

#include <fmt/format.h>

#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "io/named_file.h"
#include "io/process.h"
#include "io/scratch_folder.h"
#include "record/stopwatch.h"
#include "record/subject.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

void refuse_what_only_we_can_do(const Driver& driver, const RecordRequest& request) {
  if (request.off_cpu || !request.events.empty()) {
    throw UsageError(fmt::format("-e and --off-cpu need --using perf, not {}", driver.name));
  }
  if (request.pids.size() > 1) {
    std::vector<std::string> pids;
    for (const pid_t pid : request.pids) pids.push_back(std::to_string(pid));
    throw UsageError(fmt::format("{} records one process; pass -p with one of: {}", driver.name,
                                 join(pids, " ")));
  }
}

class DriverRun {
 public:
  DriverRun(const Driver& driver, RecordContext& context)
      : driver_(driver),
        context_(context),
        folder_(temporary_folder()),
        subject_(context.request),
        job_{.request = context.request,
             .folder = folder_.path(),
             .standard_output = folder_.path() / "output"},
        messages_(folder_.path() / "messages") {
    if (!context.request.whole_machine) job_.pid = subject_.pids().front();
    // A command is timed from when it may run, which the profiler does not know.
    if (!subject_.is_command()) job_.time_limit = context.request.duration;
  }

  int record() {
    const std::vector<std::string> command = driver_.command(job_);
    if (command.empty()) {
      throw Error(fmt::format("{} is not on PATH; {}", driver_.name, driver_.cure));
    }
    Stopwatch stopwatch(job_.time_limit ? std::nullopt : context_.request.duration);
    subject_.start();
    subject_.pause();
    Process profiler(command, OutputFiles{job_.standard_output, messages_});
    if (subject_.is_command()) wait_until_ready(profiler);
    subject_.resume();
    stopwatch.restart();
    const int profiler_status = follow(profiler, stopwatch);
    const int status = subject_.finish();
    read_result(profiler_status);
    return status;
  }

 private:
  // Its words may sit in a buffer, so silence is taken for readiness in the end.
  void wait_until_ready(Process& profiler) const {
    const auto deadline = std::chrono::steady_clock::now() + 8s;
    const auto has_said_so = [&] {
      return contains(read_named_file(job_.standard_output), driver_.ready_mark) ||
             (driver_.ready_mark != "\n" &&
              contains(read_named_file(messages_), driver_.ready_mark));
    };
    while (!has_said_so() && !profiler.status() && !Stopwatch::was_interrupted() &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(5ms);
    }
  }

  int follow(Process& profiler, const Stopwatch& stopwatch) {
    while (!profiler.status()) {
      const bool has_subject_ended = subject_.has_ended();
      const bool will_end = has_subject_ended && driver_.ends_with_process && job_.pid;
      if (Stopwatch::was_interrupted() ||
          (!will_end && (has_subject_ended || stopwatch.is_over()))) {
        profiler.interrupt();
        break;
      }
      context_.show_progress({stopwatch.elapsed()});
      std::this_thread::sleep_for(10ms);
    }
    return profiler.wait();
  }

  // Some fail because their process did, and still leave a whole result.
  void read_result(int profiler_status) {
    try {
      Input input = driver_.open_result(job_);
      ReadContext reading{input, context_.profile, context_.diagnostics, context_.options};
      driver_.reader.read(reading);
    } catch (const Error&) {
      if (profiler_status == 0) throw;
    }
    if (profiler_status == 0 || !context_.profile.profile().is_empty()) return;
    const std::string messages = read_named_file(messages_);
    std::string_view last_line;
    for (std::string_view rest = messages; !rest.empty();) {
      if (const std::string_view line = trim(take_line(rest)); !line.empty()) last_line = line;
    }
    throw Error(fmt::format("{} failed with status {}{}{}; {}", driver_.name, profiler_status,
                            last_line.empty() ? "" : ": ", last_line, driver_.cure));
  }

  const Driver& driver_;
  RecordContext& context_;
  ScratchFolder folder_;
  Subject subject_;
  DriverJob job_;
  std::filesystem::path messages_;
};

}  // namespace

int record_with(const Driver& driver, RecordContext& context) {
  refuse_what_only_we_can_do(driver, context.request);
  return DriverRun(driver, context).record();
}

}  // namespace flamekit
