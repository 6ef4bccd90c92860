#include "record/drivers/driver_run.h"

#include <fmt/format.h>

#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "io/named_file.h"
#include "io/process.h"
#include "io/scratch_folder.h"
#include "model/merge.h"
#include "record/drivers/profiler_messages.h"
#include "record/stopwatch.h"
#include "record/subject.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

constexpr Reason kSilentStart{
    Severity::note, "profiler-silent",
    "the profiler did not say when it was ready, so the start of the run may be missing", ""};
constexpr Reason kEndedEarly{Severity::warning, "profiler-ended-early",
                             "the profiler ended early, so the rest of the run is missing",
                             "record again"};
constexpr Reason kNoSnapshots{Severity::note, "no-snapshots",
                              "SIGUSR2 wrote no snapshot, as another profiler took the samples",
                              ""};

void refuse_what_only_we_can_do(const DrivenProfiler& profiler, const RecordRequest& request) {
  if (request.off_cpu || !request.events.empty()) {
    throw UsageError(fmt::format("-e and --off-cpu need --using perf, not {}", profiler.name));
  }
  if (request.every) {
    throw UsageError(fmt::format(
        "--every cannot be had with {}, which gives its samples only at the end", profiler.name));
  }
  if (request.pids.size() > 1) {
    std::vector<std::string> pids;
    pids.reserve(request.pids.size());
    for (const pid_t pid : request.pids) pids.push_back(std::to_string(pid));
    throw UsageError(fmt::format("{} records one process; pass -p with one of: {}", profiler.name,
                                 join(pids, " ")));
  }
}

// Returns false if the time ran out first.
bool wait_for(std::chrono::milliseconds longest, const std::function<bool()>& has_happened) {
  const auto deadline = std::chrono::steady_clock::now() + longest;
  while (!has_happened()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

class DriverRun {
 public:
  DriverRun(const DrivenProfiler& profiler, RecordContext& context)
      : profiler_(profiler),
        context_(context),
        folder_(temporary_folder()),
        subject_(context.request),
        job_{.request = context.request,
             .folder = folder_.path(),
             .standard_output = folder_.path() / "output",
             .standard_error = folder_.path() / "messages"} {
    if (!context.request.whole_machine) job_.pid = subject_.pids().front();
    // A command is timed from when it may run, which the profiler does not know.
    if (!subject_.is_command() && profiler.stops_itself) job_.time_limit = context.request.duration;
    driver_ = profiler.make_driver(job_);
  }

  int record() {
    const CommandWords command = driver_->command();
    if (command.empty()) {
      throw Error(fmt::format("{} is not on PATH; {}", profiler_.name, profiler_.cure));
    }
    Stopwatch stopwatch(job_.time_limit ? std::nullopt : context_.request.duration);
    subject_.start_paused();
    Process process(command, OutputFiles{job_.standard_output, job_.standard_error},
                    driver_->environment());
    if (subject_.is_command() || !profiler_.stops_itself) wait_until_sampling(process);
    subject_.resume();
    stopwatch.restart();
    const bool was_to_end = follow(process, stopwatch);
    Stopwatch::ignore_ctrl_c();
    const int profiler_status = process.wait();
    const int status = subject_.finish();
    read_result(profiler_status, was_to_end);
    return status;
  }

 private:
  void wait_until_sampling(Process& process) {
    const auto may_go_on = [&] {
      return driver_->is_sampling() || process.status() || Stopwatch::was_interrupted();
    };
    if (!wait_for(profiler_.longest_start, may_go_on)) context_.diagnostics.report(kSilentStart);
  }

  // Returns false if the profiler ended while there was still something to record.
  bool follow(Process& process, const Stopwatch& stopwatch) {
    constexpr auto kLongestCatchingUp = 10s;
    while (!process.status()) {
      driver_->follow();
      if (Stopwatch::take_request_for_snapshot()) context_.diagnostics.report(kNoSnapshots);
      const bool has_subject_ended = subject_.has_ended();
      const bool will_end = has_subject_ended && profiler_.stops_itself && job_.pid;
      if (Stopwatch::was_interrupted() ||
          (!will_end && (has_subject_ended || stopwatch.is_over()))) {
        wait_for(kLongestCatchingUp, [&] { return driver_->has_caught_up() || process.status(); });
        process.interrupt();
        return true;
      }
      context_.show_progress({stopwatch.elapsed()});
      std::this_thread::sleep_for(10ms);
    }
    if (job_.time_limit && process.status() == 0) return true;
    // It may hear of its process's end before we do.
    return wait_for(500ms, [&] { return subject_.has_ended(); });
  }

  ProfilerMessages messages() const {
    std::string text = profiler_.prints_result ? "" : read_named_file(job_.standard_output) + "\n";
    text += read_named_file(job_.standard_error);
    return {text, [&](std::string_view line) { return driver_->is_routine(line); }};
  }

  // Some fail because their process did, and still leave a whole result.
  void read_result(int status, bool was_to_end) {
    const ProfilerMessages said = messages();
    bool is_whole = was_to_end && (status < 128 || status == 128 + SIGINT);
    try {
      Input input = driver_->open_result(context_.diagnostics);
      ReadContext reading{input, context_.profile, context_.diagnostics, context_.options};
      profiler_.reader.read(reading);
    } catch (const Error& error) {
      if (status == 0 && said.summary().empty()) throw;
      if (status == 0) {
        throw Error(fmt::format("{} ({} said: {})", error.what(), profiler_.name, said.summary()));
      }
      is_whole = false;
    }
    if (status != 0 && context_.profile.profile().is_empty()) {
      throw Error(fmt::format("{} failed with status {}{}{}; {}", profiler_.name, status,
                              said.summary().empty() ? "" : ": ", said.summary(), profiler_.cure));
    }
    if (!is_whole) {
      context_.diagnostics.report(kEndedEarly, {},
                                  fmt::format("{} ended with status {}", profiler_.name, status));
    }
    said.report(context_.diagnostics);
  }

  const DrivenProfiler& profiler_;
  RecordContext& context_;
  ScratchFolder folder_;
  Subject subject_;
  DriverJob job_;
  std::unique_ptr<Driver> driver_;
};

}  // namespace

int record_with(const DrivenProfiler& profiler, RecordContext& context) {
  refuse_what_only_we_can_do(profiler, context.request);
  context.keeper.rehearse({});
  const int status = DriverRun(profiler, context).record();
  const Profile& profile = context.profile.profile();
  // Naming can take a while, in which this process may yet be killed.
  if (!profile.is_empty()) context.keeper.note_down(profile, context.diagnostics);
  context.keeper.write_last([&](Needs needs, RowPlace /*rows*/) {
    return RecordedProfile{copy_profile(profile, needs), context.diagnostics};
  });
  return status;
}

}  // namespace flamekit
