#include "record/linux/ptrace/stop_sampler.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "record/linux/clock.h"
#include "record/linux/ptrace/punctuality.h"
#include "record/linux/refusal.h"
#include "record/linux/threads.h"

namespace flamekit {

using namespace std::chrono_literals;

StopSampler::StopSampler(const runtimes::RuntimeContext& context, runtimes::Runtimes& runtimes,
                         CpuLedger& ledger)
    : request_(context.request),
      diagnostics_(context.diagnostics),
      interval_(request_.interval().count()),
      tools_{context.session,
             ledger,
             {context.machine.architecture, context.session, runtimes,
              [this](pid_t pid) { return scout_->catch_up(pid); }},
             request_.off_cpu} {}

void StopSampler::start(Scout& scout, pid_t own_child) {
  scout_ = &scout;
  tools_.own_child = own_child;
}

void StopSampler::start_ticking() {
  ask_for_short_time_slices();
  next_tick_ = last_tick_ = monotonic_time();
  own_time_at_last_tick_ = time_of_this_thread();
}

void StopSampler::take(pid_t pid, Part part) {
  if (!is_busy()) start_ticking();
  Process& process = processes_[pid];
  if (process.taken_at) return;
  // Ticks go by the wall clock, and the rate is for each second that a command runs.
  if (request_.referee != nullptr)
    interval_ = request_.interval().count() * request_.referee->prepare_for_stops();
  process.taken_at = monotonic_time();
  process.shallow_ticks = 0;
  const std::string folder = fmt::format("/proc/{}/task", pid);
  process.thread_folder = File(open(folder.c_str(), O_PATH | O_CLOEXEC), folder);
  // Threads that are left from before are retired at the next tick, and then found again.
  for (auto& [tid, thread] : process.threads) thread.retire();
  // Even if it is gone already, as only the end of its main thread frees its id for reuse.
  process.threads.try_emplace(pid, tools_, sampling::TaskIds{pid, pid}, part);
  for (const pid_t tid : threads_of(pid)) {
    process.threads.try_emplace(tid, tools_, sampling::TaskIds{pid, tid}, part);
  }
}

// A thread may be in the middle of a sample, so nothing is removed before the next tick.
void StopSampler::give_up(pid_t pid) {
  const auto process = processes_.find(pid);
  if (process == processes_.end() || !process->second.taken_at) return;
  process->second.taken_at.reset();
  for (auto& [tid, thread] : process->second.threads) thread.retire();
}

bool StopSampler::has_taken(pid_t pid, Nanoseconds by) const {
  const auto process = processes_.find(pid);
  return process != processes_.end() && !process->second.is_refused &&
         process->second.taken_at.value_or(INT64_MAX) <= by;
}

bool StopSampler::has_become_shallow(pid_t pid) const {
  constexpr size_t kShallowTicks = 2000;
  const auto process = processes_.find(pid);
  return process != processes_.end() && process->second.shallow_ticks >= kShallowTicks;
}

Nanoseconds StopSampler::time_owed_by(pid_t pid) const {
  if (!has_taken(pid, INT64_MAX - 1)) return 0;
  Nanoseconds time = 0;
  for (const auto& [tid, thread] : processes_.at(pid).threads) time += thread.time_owed();
  return time;
}

void StopSampler::take_tail(sampling::TaskIds task) {
  if (!is_busy()) start_ticking();
  expects_tails_until_ = last_tick_ + 100 * interval_;
  Process& process = processes_[task.pid];
  if (!process.taken_at) process.threads.try_emplace(task.tid, tools_, task, Part::tail);
}

SampledThread* StopSampler::find_tail(sampling::TaskIds task) {
  const auto process = processes_.find(task.pid);
  if (process == processes_.end()) return nullptr;
  const auto thread = process->second.threads.find(task.tid);
  const bool is_tail = thread != process->second.threads.end() && thread->second.is_tail();
  return is_tail ? &thread->second : nullptr;
}

void StopSampler::drop_tail(sampling::TaskIds task) {
  if (SampledThread* thread = find_tail(task)) thread->drop_tail();
}

void StopSampler::end_tail(sampling::TaskIds task) {
  if (SampledThread* thread = find_tail(task)) thread->end_tail();
}

bool StopSampler::wait(std::chrono::nanoseconds longest) {
  serve_held_within(std::min(std::chrono::nanoseconds(next_tick_ - monotonic_time()), longest));
  return monotonic_time() >= next_tick_;
}

void StopSampler::serve_held_within(std::chrono::nanoseconds time) {
  if (time > 0ns) {
    bell_.ring_for_stops(!held_.empty());
    serve_held();  // those that have stopped without ringing
    bell_.wait(time);
  }
  serve_held();
  bell_.ring_for_stops(false);
}

void StopSampler::serve_held() {
  for (SampledThread* thread : held_) thread->serve();
  std::erase_if(held_, std::not_fn(&SampledThread::is_held));
}

void StopSampler::tick() {
  const Nanoseconds now = monotonic_time();
  const Nanoseconds length = now - std::exchange(last_tick_, now);
  usual_tick_ += (std::min(length, 4 * usual_tick_) - usual_tick_) / 8;
  const Nanoseconds own_time = time_of_this_thread();
  const Tick this_tick{now, length, usual_tick_,
                       own_time - std::exchange(own_time_at_last_tick_, own_time)};
  // Uneven steps cannot fall in with a program's own rhythm.
  std::uniform_int_distribution<Nanoseconds> step(interval_ * 3 / 4, interval_ * 5 / 4);
  next_tick_ = std::max(next_tick_, now - interval_ / 2) + step(jitter_);
  for (auto process = processes_.begin(); process != processes_.end();) {
    sample(process->first, process->second, this_tick);
    process = process->second.threads.empty() ? processes_.erase(process) : std::next(process);
  }
  // Ids wrap around, so a child that was found just now may lie before its parent.
  for (auto& [pid, process] : processes_) {
    if (process.ticks == 0) sample(pid, process, this_tick);
  }
}

void StopSampler::sample(pid_t pid, Process& process, Tick tick) {
  // Looking at a sleeper takes a microsecond or two, and a server may have thousands.
  constexpr size_t kSleepersPerTick = 64;
  const size_t stride = process.threads.size() / kSleepersPerTick + 1;
  size_t turn = ++process.ticks;
  bool has_run = false;
  for (auto& [tid, thread] : process.threads) {
    if (++turn % stride != 0 && thread.has_long_slept(tick.time)) continue;
    has_run = look_at({pid, tid}, process, thread, tick) || has_run;
  }
  const bool has_lost_one = remove_threads(pid, process, tick.time);
  if (!process.taken_at || !(has_run || has_lost_one)) return;
  ++process.shallow_ticks;

  // The folder has a link for each thread, and two more.
  struct stat folder{};
  fstat(process.thread_folder.descriptor(), &folder);
  if (!has_lost_one && folder.st_nlink == process.threads.size() + 2) return;
  for (const pid_t tid : threads_of(pid)) {
    const sampling::TaskIds task{pid, tid};
    const Part part = tid == pid ? Part::from_now : Part::from_birth;
    const auto [thread, is_new] = process.threads.try_emplace(tid, tools_, task, part);
    if (is_new) look_at(task, process, thread->second, tick);
  }
}

// Returns whether the thread has run.
bool StopSampler::look_at(sampling::TaskIds task, Process& process, SampledThread& thread,
                          Tick tick) {
  if (thread.is_held()) return true;
  if (thread.is_retired()) return false;
  const std::optional<ThreadStatus> status = thread.look(tick);
  if (!status) return false;
  if (status->is_running()) thread.ask_to_stop(tick);
  scout_->visit(task, *status, thread.probe());
  thread.serve();
  if (thread.is_held()) held_.push_back(&thread);
  if (!status->is_running()) thread.note_sleep(*status);

  if (thread.extent() > request_.stack_bytes) process.shallow_ticks = 0;
  if (status->is_running() && !thread.is_tail()) {
    if (thread.is_refused() && !process.is_refused) report_untraceable(task.pid, diagnostics_);
    process.is_refused = thread.is_refused();
  }
  return true;
}

// Returns whether there were any to remove.
bool StopSampler::remove_threads(pid_t pid, Process& process, Nanoseconds time) {
  const size_t count = process.threads.size();
  for (auto entry = process.threads.begin(); entry != process.threads.end();) {
    auto& [tid, thread] = *entry;
    if (thread.is_held() || !thread.is_done(time, interval_)) {
      ++entry;
      continue;
    }
    thread.finish(time);
    scout_->miss({pid, tid});
    entry = process.threads.erase(entry);
  }
  return process.threads.size() < count;
}

std::optional<StackTaker::Sleep> StopSampler::find_sleep(sampling::TaskIds task) {
  ThreadProbe probe(task);
  const std::optional<ThreadStatus> status = probe.status();
  if (!status || status->is_running() || status->has_ended()) return std::nullopt;
  StackTaker::Habits habits;
  return tools_.stacks.take_sleeping(task, *status, probe, habits);
}

void StopSampler::book_sleeps() {
  for (auto& [pid, process] : processes_) {
    for (auto& [tid, thread] : process.threads) thread.book_sleep_so_far();
  }
}

void StopSampler::finish() {
  // One that is stuck in the kernel is let go when we exit.
  const Nanoseconds end = monotonic_time();
  for (const SampledThread* thread : held_) thread->hurry();
  while (!held_.empty() && monotonic_time() - end < 1'000'000'000) {
    serve_held_within(10ms);
  }
  for (auto& [pid, process] : processes_) {
    for (auto& [tid, thread] : process.threads) thread.finish(end);
  }
  held_.clear();
  processes_.clear();
}

}  // namespace flamekit
