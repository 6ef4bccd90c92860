#include "sampling/tasks.h"

#include <fmt/format.h>

#include <utility>

namespace flamekit::sampling {

Tasks::Thread& Tasks::thread(TaskIds task) {
  const auto [entry, is_new] = threads_.try_emplace(task.tid);
  Thread& found = entry->second;
  if (is_new || found.pid != task.pid) {
    found = {.pid = task.pid, .name = std::move(found.name), .is_alive = true};
    ++processes_[task.pid].live_threads;
  }
  return found;
}

void Tasks::rename(TaskIds task, std::string_view name) {
  Thread& renamed = thread(task);
  renamed.name = name;
  renamed.track = kNo<TrackId>;
}

void Tasks::fork(TaskIds child, TaskIds parent, bool inherits_memory) {
  if (child.tid == parent.tid) return;
  const auto known_parent = threads_.find(parent.tid);
  std::optional<std::string> name;
  if (known_parent != threads_.end()) name = known_parent->second.name;
  threads_.erase(child.tid);  // ids are reused
  if (child.pid == child.tid && child.pid != parent.pid) {
    Process process;
    if (inherits_memory) process.memory = maps_.copy_of(memory_of(parent.pid));
    processes_[child.pid] = std::move(process);
  }
  thread(child).name = std::move(name);
}

void Tasks::exec(int32_t pid) { processes_[pid].command_line.clear(); }

std::pair<std::string, std::string> Tasks::names_of(int32_t pid) {
  return {name_of(pid), processes_[pid].command_line};
}

bool Tasks::is_alive(int32_t pid) const {
  const auto process = processes_.find(pid);
  return process != processes_.end() && process->second.live_threads > 0;
}

// A thread is still sampled while it exits, so it is forgotten only much later.
void Tasks::exit(TaskIds task) {
  constexpr size_t kRememberedExits = 1024;
  if (!std::exchange(thread(task).is_alive, false)) return;
  size_t& live_threads = processes_[task.pid].live_threads;
  if (live_threads > 0) --live_threads;
  exits_.push_back(task);
  if (exits_.size() > kRememberedExits) forget_oldest_exit();
}

void Tasks::forget_oldest_exit() {
  const TaskIds task = exits_.front();
  exits_.pop_front();
  const auto process = processes_.find(task.pid);
  const bool has_process_ended = process == processes_.end() || process->second.live_threads == 0;
  if (has_process_ended) processes_.erase(task.pid);
  // The main thread names its process for as long as that lives.
  const auto exited = threads_.find(task.tid);
  if (exited != threads_.end() && !exited->second.is_alive &&
      (has_process_ended || task.tid != task.pid)) {
    threads_.erase(exited);
  }
}

// As perf names the threads that it was not told of.
std::string Tasks::name_of(int32_t tid) const {
  const auto found = threads_.find(tid);
  if (found != threads_.end() && found->second.name) return *found->second.name;
  return tid == 0 ? "swapper" : fmt::format(":{}", tid);
}

bool Tasks::knows(TaskIds task) const {
  const auto is_in_process = [&](int32_t tid) {
    const auto found = threads_.find(tid);
    return found != threads_.end() && found->second.pid == task.pid;
  };
  return is_in_process(task.tid) || is_in_process(task.pid);
}

TrackId Tasks::track_of(TaskIds task) {
  Thread& sampled = thread(task);
  if (sampled.track == kNo<TrackId>) {
    const std::string name = name_of(task.tid);
    std::string& command_line = processes_[task.pid].command_line;
    if (command_line.empty() && find_command_line_) command_line = find_command_line_(task.pid);
    const std::string process_name = command_line.empty() ? name_of(task.pid) : command_line;
    sampled.track = profile_.thread({name, process_name, task.pid, task.tid});
  }
  return sampled.track;
}

}  // namespace flamekit::sampling
