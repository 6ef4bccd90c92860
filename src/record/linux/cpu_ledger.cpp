#include "record/linux/cpu_ledger.h"

#include <cmath>

#include "record/linux/clock.h"
#include "record/linux/thread_probe.h"

namespace flamekit {
namespace {

constexpr Reason kNotSampled{
    Severity::note, "not-sampled", "some CPU time fell between the samples, and is [not sampled]",
    "that is mostly the kernel's work, or time in which flamekit got no CPU"};

}  // namespace

CpuLedger::Usage CpuLedger::usage_of(pid_t pid) {
  clockid_t clock{};
  const std::optional<ThreadStatus> status = ThreadProbe({pid, pid}).status();
  if (!status || clock_getcpuclockid(pid, &clock) != 0) return {};
  return {read_clock(clock).value_or(0), status->time_of_buried_children};
}

void CpuLedger::follow(pid_t pid, bool was_there_before) {
  forget(pid);
  const Usage usage = was_there_before ? usage_of(pid) : Usage();
  before_ += usage.own + usage.children;
  by_pid_[pid] = processes_.insert(processes_.end(), {pid, usage.own});
}

void CpuLedger::forget(pid_t pid) {
  const auto found = by_pid_.find(pid);
  if (found == by_pid_.end() || found->second == processes_.begin()) return;
  processes_.erase(found->second);
  by_pid_.erase(found);
}

void CpuLedger::count(pid_t pid, uint64_t period) {
  booked_ += static_cast<double>(period);
  if (const auto found = by_pid_.find(pid); found != by_pid_.end()) {
    found->second->booked += static_cast<double>(period);
  }
}

double CpuLedger::time_of(pid_t pid) const {
  const auto found = by_pid_.find(pid);
  return found != by_pid_.end() ? found->second->booked / pace_ : 0;
}

void CpuLedger::add(pid_t pid, TrackId track, Nanoseconds time, Nanoseconds weight,
                    std::span<const FrameId> leaf_first) {
  const auto period = static_cast<uint64_t>(std::llround(static_cast<double>(weight) * pace_));
  count(pid, period);
  session_.samples().add({sampling::EventId{}, track, time, period}, leaf_first);
}

// A process that ends meanwhile passes its time to its parent. That was asked first, so the time is
// at worst left out this once, and never counted twice.
void CpuLedger::settle(std::optional<Nanoseconds> of_command,
                       const std::function<Nanoseconds(pid_t)>& owed_by) {
  if (processes_.empty()) return;
  Nanoseconds of_all = of_command.value_or(0) - before_;
  for (Process& process : processes_) {
    if (of_command && &process == &processes_.front()) continue;
    Usage usage = usage_of(process.pid);
    usage.own -= owed_by(process.pid);
    of_all += usage.own + usage.children;
    const Nanoseconds used = usage.own - process.before;
    add_missing(process, static_cast<double>(used) - process.booked / pace_, used);
  }
  add_missing(processes_.front(), static_cast<double>(of_all) - total_time(), of_all);
}

void CpuLedger::add_missing(Process& process, double missing, Nanoseconds used) {
  // Less is the chance of sampling.
  constexpr Nanoseconds kLeastSamples = 10;
  if (missing < static_cast<double>(std::max(kLeastSamples * interval_, used / 50))) return;
  const FrameId mark = session_.locate_named("", {kNotSampledName});
  missing_ += missing * pace_;
  add(process.pid, session_.tasks().track_of({process.pid, process.pid}), monotonic_time(),
      std::llround(missing), {&mark, 1});
}

void CpuLedger::report(Diagnostics& diagnostics) const {
  constexpr double kNotable = 0.1;
  if (missing_ <= kNotable * booked_) return;
  diagnostics.report(kNotSampled, {}, format_share(missing_ / booked_) + " of the CPU time");
}

}  // namespace flamekit
