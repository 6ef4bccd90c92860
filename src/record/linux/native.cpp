#include <fmt/core.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>

#include "base/text.h"
#include "io/named_file.h"
#include "record/linux/open_events.h"
#include "record/linux/process_home.h"
#include "record/linux/threads.h"
#include "record/processes.h"
#include "record/recorder.h"
#include "record/stopwatch.h"
#include "record/subject.h"
#include "sampling/perf/record_feed.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

// A main thread that has left the others to go on can be neither sampled nor asked for its maps.
pid_t live_thread_of(pid_t pid) {
  for (const pid_t tid : threads_of(pid)) {
    if (access(fmt::format("/proc/{}/task/{}/cwd", pid, tid).c_str(), F_OK) == 0) return tid;
  }
  return pid;
}

uint64_t take_hex_field(std::string_view& text, char separator) {
  return parse_integer<uint64_t>(take_until(text, separator), 16).value_or(0);
}

// A file that was replaced while it ran can still be had through /proc.
std::string path_through_proc(pid_t pid, const sampling::MapRecord& map) {
  std::string mapped =
      fmt::format("/proc/{}/map_files/{:x}-{:x}", pid, map.start, map.start + map.size);
  if (access(mapped.c_str(), R_OK) == 0) return mapped;  // only for root
  const std::string program = fmt::format("/proc/{}/exe", pid);
  std::error_code gone;
  return std::filesystem::read_symlink(program, gone) == map.path ? program : "";
}

// Lines read `START-END PERMISSIONS OFFSET DEVICE INODE PATH`.
void describe_running(pid_t pid, sampling::Session& session) {
  for (const pid_t tid : threads_of(pid))
    session.tasks().rename({pid, tid}, name_of_thread(pid, tid));
  const std::string maps =
      read_named_file(fmt::format("/proc/{}/task/{}/maps", pid, live_thread_of(pid)));
  for (std::string_view lines = maps; !lines.empty();) {
    std::string_view line = take_line(lines);
    sampling::MapRecord map{.task = {pid, pid}, .start = take_hex_field(line, '-')};
    map.size = take_hex_field(line, ' ') - map.start;
    if (!contains(take_until(line, ' '), "x")) continue;
    map.file_offset = take_hex_field(line, ' ');
    take_word(line);
    take_word(line);
    map.path = trim_left(line);
    map.other_path = path_through_proc(pid, map);
    session.map(map);
  }
}

Nanoseconds monotonic_time() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

class NativeRecording {
 public:
  explicit NativeRecording(RecordContext& context)
      : context_(context),
        request_(context.request),
        subject_(request_),
        session_(machine_, context.options.sampling(), context.profile, context.diagnostics),
        feed_(table_, machine_, session_, context.diagnostics) {
    machine_.find_home = [this](int32_t pid) { return homes_.find(pid); };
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
      context_.show_progress({stopwatch.elapsed(), feed_.samples(), feed_.lost_samples()});
    }
    events.disable();
    const Nanoseconds end = monotonic_time();
    collect();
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
  HomeFinder homes_;
  sampling::EventTable table_;
  sampling::Machine machine_ = sampling::Machine::this_one();
  sampling::Session session_;
  sampling::RecordFeed feed_;
};

}  // namespace

const bool kRecordsNatively = true;

int record_natively(RecordContext& context) { return NativeRecording(context).record(); }

}  // namespace flamekit
