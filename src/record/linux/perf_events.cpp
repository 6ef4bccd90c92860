#include "record/linux/perf_events.h"

#include <ctime>

#include "record/linux/open_events.h"
#include "record/linux/running_process.h"
#include "record/linux/threads.h"
#include "record/process_maps.h"
#include "record/processes.h"
#include "record/stopwatch.h"
#include "record/subject.h"
#include "sampling/perf/record_feed.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

Nanoseconds monotonic_time() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

class PerfRecording {
 public:
  explicit PerfRecording(RecordContext& context)
      : context_(context),
        request_(context.request),
        subject_(request_),
        session_(machine_, context.options.sampling(), context.profile, context.diagnostics),
        feed_(table_, machine_, session_, context.diagnostics) {
    machine_.find_home = make_home_finder();
  }

  int record() {
    const Nanoseconds end = sample();
    const int status = subject_.finish();
    feed_.finish(end);  // a JIT may write its names only as it exits
    return status;
  }

 private:
  Nanoseconds sample() {
    Stopwatch stopwatch(request_.duration);
    OpenEvents events = attach();
    const auto collect = [&] {
      events.drain([&](const auto& header, ByteReader body) { feed_.add(header, body); });
    };
    subject_.start();
    stopwatch.restart();
    while (!stopwatch.is_over() && !subject_.has_ended()) {
      // A record is applied two rounds later, and by then its files should still be there.
      events.wait(stopwatch.time_to_wait(20ms));
      collect();
      feed_.end_round();
      context_.show_progress({stopwatch.elapsed(), feed_.samples(), feed_.losses().samples()});
    }
    events.disable();
    const Nanoseconds end = monotonic_time();
    collect();
    // A buffer tells of a loss only before its next record, and after the last loss none comes.
    feed_.losses().add_final_count(events.lost_records());
    return end;
  }

  OpenEvents attach() {
    const Kernel kernel = Kernel::real();
    const pid_t first =
        request_.whole_machine ? kEveryProcess : live_thread_of(subject_.pids().front());
    const std::vector<PlannedEvent> plan =
        plan_events(request_, first, kernel, context_.diagnostics);
    // A command's events start by themselves, at its exec.
    if (subject_.is_command() && !request_.whole_machine) return {plan, {first}, kernel, table_};

    const std::vector<pid_t> pids =
        request_.whole_machine ? all_processes() : with_descendants(subject_.pids());
    std::vector<pid_t> threads;
    for (const pid_t pid : pids) std::ranges::copy(threads_of(pid), std::back_inserter(threads));
    OpenEvents events(plan, request_.whole_machine ? std::vector{first} : threads, kernel, table_);
    // In this order, no mapping falls between the list and the records.
    events.enable();
    for (const pid_t pid : pids) describe_running(pid, session_);
    return events;
  }

  RecordContext& context_;
  const RecordRequest& request_;
  Subject subject_;
  sampling::EventTable table_;
  sampling::Machine machine_ = sampling::Machine::this_one();
  sampling::Session session_;
  sampling::RecordFeed feed_;
};

}  // namespace

int record_with_perf_events(RecordContext& context) { return PerfRecording(context).record(); }

}  // namespace flamekit
