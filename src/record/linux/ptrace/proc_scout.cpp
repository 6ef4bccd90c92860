#include "record/linux/ptrace/proc_scout.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "io/system.h"
#include "record/linux/clock.h"
#include "record/linux/threads.h"
#include "record/process_table.h"

namespace flamekit {

ProcScout::ProcScout(const Subject& subject, sampling::Session& session,
                     sampling::TaskListener& listener)
    : subject_(subject), session_(session), listener_(listener), own_thread_({getpid(), getpid()}) {
  if (subject.is_command()) adopt_orphans(true);
}

ProcScout::~ProcScout() { adopt_orphans(false); }

void ProcScout::meet(pid_t pid, bool was_there_before) {
  Process& process = processes_[pid];
  for (const pid_t tid : threads_of(pid)) {
    if (const auto status = ThreadProbe({pid, tid}).status())
      note_status({pid, tid}, process, *status);
  }
  list_mappings(pid, process, was_there_before);
}

void ProcScout::tend_orphans() {
  if (!subject_.is_command()) return;
  const sampling::TaskIds command{subject_.pids().front(), subject_.pids().front()};
  for (const pid_t child : own_thread_.children()) {
    if (child == command.pid || processes_.contains(child)) continue;
    // Others may be waiting for it to go away.
    if (waitpid(child, nullptr, WNOHANG) == 0) adopt(child, command);
  }
}

void ProcScout::visit(sampling::TaskIds task, const ThreadStatus& status, ThreadProbe& probe) {
  constexpr Nanoseconds kFreshList = 20'000'000;
  Process& process = processes_[task.pid];
  note_status(task, process, status);
  const bool may_have_grown = status.mapped_bytes != process.mapped_bytes &&
                              monotonic_time() - process.listed_at > kFreshList;
  if (process.mappings.is_empty() || may_have_grown) {
    process.mapped_bytes = status.mapped_bytes;
    list_mappings(task.pid, process);
  }
  for (const pid_t child : probe.children()) {
    if (!processes_.contains(child) && !is_zombie(child)) adopt(child, task);
  }
}

void ProcScout::adopt(pid_t child, sampling::TaskIds parent) {
  processes_.try_emplace(child);
  session_.tasks().fork({child, child}, parent, /*inherits_memory=*/false);
  listener_.forked({child, child}, parent, /*inherits_memory=*/false);
}

void ProcScout::note_status(sampling::TaskIds task, Process& process, const ThreadStatus& status) {
  // A process that is ending has no program any more.
  if (status.mapped_bytes != 0 && status.program != process.program) {
    process.program = status.program;
    if (!process.mappings.is_empty()) {
      process.mappings = {};
      process.thread_names.clear();
      listener_.executed(task.pid);
      session_.tasks().exec(task.pid);
      session_.tasks().memory_of(task.pid) = {};
    }
  }
  const auto [known, is_new] = process.thread_names.try_emplace(task.tid);
  if (is_new || known->second != status.name) {
    known->second = status.name;
    session_.tasks().rename(task, status.name);
  }
}

void ProcScout::miss(sampling::TaskIds task) {
  const auto process = processes_.find(task.pid);
  if (process == processes_.end()) return;
  process->second.thread_names.erase(task.tid);
  if (task.tid == task.pid) processes_.erase(process);
  session_.tasks().exit(task);
  listener_.exited(task);
}

bool ProcScout::catch_up(pid_t pid) {
  constexpr Nanoseconds kLeastPatience = 500'000;
  constexpr Nanoseconds kMostPatience = 500'000'000;
  Process& process = processes_[pid];
  const sampling::TaskIds task{pid, pid};
  if (const auto status = ThreadProbe(task).status()) note_status(task, process, *status);
  if (!process.mappings.is_empty() && monotonic_time() - process.listed_at < process.patience) {
    return false;
  }
  const bool has_news = list_mappings(pid, process);
  process.patience = has_news ? 0 : std::clamp(2 * process.patience, kLeastPatience, kMostPatience);
  return has_news;
}

bool ProcScout::list_mappings(pid_t pid, Process& process, bool was_there_before) {
  const std::string news = process.mappings.update(mappings_of(pid)).added;
  process.listed_at = monotonic_time();
  for (const sampling::MapRecord& map : code_mappings(pid, news)) {
    session_.map(map);
    listener_.mapped(map, was_there_before);
  }
  return !news.empty();
}

}  // namespace flamekit
