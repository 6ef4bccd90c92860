#include "record/linux/perf_events.h"

#include "record/linux/clock.h"
#include "record/linux/threads.h"
#include "record/process_maps.h"
#include "record/processes.h"

namespace flamekit {

PerfEvents::PerfEvents(const runtimes::RuntimeContext& context, const Subject& subject,
                       sampling::TaskListener* listener)
    : context_(context),
      listener_(listener),
      feed_(table_, context.machine, context.session, context.diagnostics, listener) {
  const RecordRequest& request = context.request;
  const Kernel kernel = Kernel::real();
  const pid_t first =
      request.whole_machine ? kEveryProcess : live_thread_of(subject.pids().front());
  plan_ = plan_events(request, first, kernel, context.diagnostics);
  // Reading them later would take longer than the buffers last.
  if (request.off_cpu && plan_.size() > 1) context.session.maps().read_kernel_symbols_now();
  // A command's events start by themselves, at its exec.
  if (subject.is_command() && !request.whole_machine) {
    events_.emplace(plan_, std::vector{first}, wanted_buffer_bytes(request), kernel, table_);
    return;
  }
  pids_ = request.whole_machine ? all_processes() : with_descendants(subject.pids());
  std::vector<pid_t> threads;
  for (const pid_t pid : pids_) std::ranges::copy(threads_of(pid), std::back_inserter(threads));
  events_.emplace(plan_, request.whole_machine ? std::vector{first} : threads,
                  wanted_buffer_bytes(request), kernel, table_);
  context.session.wall_clock().tick(monotonic_time());
  events_->enable();
}

// The events are on by now, so no mapping falls between this list and their records.
void PerfEvents::describe_running_processes() {
  for (const pid_t pid : pids_) {
    for (const pid_t tid : threads_of(pid)) {
      context_.session.tasks().rename({pid, tid}, name_of_thread(pid, tid));
    }
    const std::string listing = mappings_of(pid);
    for (const sampling::MapRecord& map : code_mappings(pid, listing)) {
      context_.session.map(map);
      if (listener_ != nullptr) listener_->mapped(map, /*was_there_before=*/true);
    }
  }
}

bool PerfEvents::samples_time() const {
  const std::string& name = plan_.front().name;
  return name == "cpu-clock" || name == "task-clock" || name == "cycles" || name == "cpu-cycles";
}

std::optional<double> PerfEvents::pace() const {
  if (!samples_time() || plan_.front().name == "cpu-clock") return std::nullopt;
  const OpenEvents::Totals totals = events_->totals(plan_.front().name);
  if (totals.count == 0 || totals.time_running == 0) return std::nullopt;
  return static_cast<double>(totals.count) / static_cast<double>(totals.time_running);
}

// Whatever led to a record was written before it, to whichever buffer. So all that is older than
// the start of a pass is there by its end.
void PerfEvents::collect() {
  const Nanoseconds now = monotonic_time();
  events_->drain([&](const auto& header, ByteReader body) { feed_.add(header, body); });
  feed_.apply_up_to(static_cast<uint64_t>(now));
}

bool PerfEvents::catch_up(pid_t /*pid*/) {
  collect();
  return true;
}

void PerfEvents::stop() {
  events_->disable();
  collect();
  // A buffer tells of a loss only before its next record, and after the last loss none comes.
  feed_.losses().add_final_count(events_->totals().lost);
}

}  // namespace flamekit
