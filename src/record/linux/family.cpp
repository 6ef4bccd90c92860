#include "record/linux/family.h"

#include <algorithm>

#include "record/linux/clock.h"
#include "record/linux/refusal.h"
#include "record/linux/threads.h"

namespace flamekit {
namespace {

constexpr Reason kOnlyNativeFrames{
    Severity::note, "no-runtime-frames",
    "a runtime's own frames are missing, as they can be read only while time is sampled",
    "leave out -e, or name cpu-clock or cycles first"};

constexpr Reason kNoRuntimeWakers{
    Severity::note, "no-runtime-wakers",
    "a runtime's waits have no wakers, as its frames can only be sampled, with ptrace", ""};

}  // namespace

void Family::add(pid_t pid, bool was_there_before) {
  changed_at_ = monotonic_time();
  ledger_.follow(pid, was_there_before);
  Process& process = processes_[pid] = {};
  if (when_ == Stops::always) take(pid, process);
}

bool Family::is_changing() const { return monotonic_time() - changed_at_ < 200'000'000; }

void Family::take(pid_t pid, Process& process, StopSampler::Part part) {
  if (process.is_taken || process.is_refused) return;
  // Without perf's records, its children are found through it, so it is watched in any case.
  const int refusal = when_ == Stops::always ? 0 : refusal_to_trace(live_thread_of(pid));
  if (refusal != 0) {
    process.is_refused = true;
    if (refusal != ESRCH) report_untraceable(pid, context_.diagnostics);
    return;
  }
  process.is_taken = true;
  stops_.take(pid, part);
  if (!context_.request.off_cpu) return;
  if (when_ != Stops::always && !context_.diagnostics.has(kNoRuntimeWakers))
    context_.diagnostics.report(kNoRuntimeWakers);
  for (const pid_t tid : threads_of(pid)) context_.session.wall_clock().exit(tid);
}

// The records of switches cannot take up a thread's waiting where the stops leave it.
void Family::give_back(pid_t pid, Process& process) {
  if (when_ == Stops::always || context_.request.off_cpu) return;
  process.is_taken = process.is_refused = false;
  process.depth_score = 0;
  stops_.give_up(pid);
}

void Family::forked(sampling::TaskIds child, sampling::TaskIds parent, bool inherits_memory) {
  if (child.pid == child.tid) {
    changed_at_ = monotonic_time();
    ledger_.follow(child.pid, /*was_there_before=*/false);
    Process& process = processes_[child.pid] = {};
    if (inherits_memory) runtimes_.inherit(child.pid, parent.pid);
    if (when_ == Stops::always || runtimes_.has_readers(child.pid)) {
      if (when_ == Stops::never) return;
      // Perf has sampled it so far, if there is perf.
      return take(child.pid, process,
                  inherits_memory ? StopSampler::Part::from_now : StopSampler::Part::from_birth);
    }
  }
  if (when_ == Stops::as_needed && has_many_short_lives()) stops_.take_tail(child);
}

// Each thread ends with half a period unsampled, and one that lives for less is not sampled at all.
bool Family::has_many_short_lives() const {
  constexpr double kLeastExits = 8;
  return recent_exits_ >= std::max(kLeastExits, recent_samples_ / 10);
}

void Family::executed(pid_t pid) {
  changed_at_ = monotonic_time();
  runtimes_.forget(pid);
  Process& process = processes_[pid];
  note_run(pid, process);
  give_back(pid, process);
}

void Family::mapped(const sampling::MapRecord& map, bool was_there_before) {
  const pid_t pid = map.task.pid;
  const bool had_readers = runtimes_.has_readers(pid);
  runtimes_.meet({map, was_there_before});
  if (had_readers || !runtimes_.has_readers(pid)) return;
  when_ == Stops::never ? context_.diagnostics.report(kOnlyNativeFrames)
                        : take(pid, processes_[pid]);
}

void Family::exited(sampling::TaskIds task) {
  ++recent_exits_;
  stops_.end_tail(task);
  const auto process = processes_.find(task.pid);
  if (process == processes_.end() || context_.session.tasks().is_alive(task.pid)) return;
  note_run(task.pid, process->second);
  processes_.erase(process);
  runtimes_.forget(task.pid);
  ledger_.forget(task.pid);
}

bool Family::is_sampled_elsewhere(pid_t pid, Nanoseconds time) {
  return stops_.has_taken(pid, time);
}

void Family::sampled(sampling::TaskIds task, uint64_t period, bool is_cut) {
  // A few cut stacks close together, or more than one in seventeen for long.
  constexpr int kCutScore = 16;
  ++recent_samples_;
  ledger_.count(task.pid, period);
  stops_.drop_tail(task);
  const auto found = processes_.find(task.pid);
  if (found == processes_.end()) return;
  Process& process = found->second;
  process.depth_score = std::max(process.depth_score + (is_cut ? kCutScore : -1), 0);
  // For waits, each switch and its waker matter more than the outermost frames.
  const bool wants_whole_stacks =
      context_.request.stacks == StackMode::dwarf && !context_.request.off_cpu;
  if (process.depth_score > 2 * kCutScore && when_ == Stops::as_needed && wants_whole_stacks) {
    take(task.pid, process);
  }
}

void Family::tend() {
  constexpr double kFading = 0.9;
  recent_exits_ *= kFading;
  recent_samples_ *= kFading;
  for (auto& [pid, process] : processes_) {
    if (process.is_taken && !runtimes_.has_readers(pid) && stops_.has_become_shallow(pid)) {
      give_back(pid, process);
    }
  }
}

void Family::note_run(pid_t pid, Process& process) {
  const double time = ledger_.time_of(pid);
  const auto [name, command] = context_.session.tasks().names_of(pid);
  Run run{command, time - std::exchange(process.time_before_exec, time)};
  if (run.time <= 0) return;
  std::array<Run, 2>& longest = longest_runs_[name];
  Run& rival = longest[0].command == run.command ? longest[0] : longest[1];
  if (run.time > rival.time) rival = std::move(run);
  std::ranges::sort(longest, std::greater(), &Run::time);
}

bool Family::has_namesakes() {
  constexpr double kShareThatMatters = 0.02;
  for (auto& [pid, process] : processes_) note_run(pid, process);
  return std::ranges::any_of(longest_runs_, [&](const auto& entry) {
    return entry.second[1].time > kShareThatMatters * ledger_.total_time();
  });
}

}  // namespace flamekit
