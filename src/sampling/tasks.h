// The threads and processes of a recording, as of the record that is being read.
#pragma once

#include <deque>
#include <unordered_map>

#include "model/builder.h"
#include "sampling/memory_maps.h"

namespace flamekit::sampling {

class Tasks {
 public:
  Tasks(ProfileBuilder& profile, MemoryMaps& maps) : profile_(profile), maps_(maps) {}

  void rename(TaskIds task, std::string_view name);
  void fork(TaskIds child, TaskIds parent, bool inherits_memory);
  void exec(int32_t pid);
  void exit(TaskIds task);

  // While the processes run, they can be named by their command lines. `find` is asked at a
  // program's first sample, and where it gives nothing, the main thread's name serves.
  void find_command_lines_with(std::function<std::string(int32_t pid)> find) {
    find_command_line_ = std::move(find);
  }

  // Its main thread's name, and its command line if that has been found.
  std::pair<std::string, std::string> names_of(int32_t pid);

  std::string name_of(int32_t tid) const;
  bool is_alive(int32_t pid) const;

  // Whether it has been told of this thread, or at least of its process.
  bool knows(TaskIds task) const;

  TrackId track_of(TaskIds task);
  AddressSpace& memory_of(int32_t pid) { return processes_[pid].memory; }

 private:
  struct Thread {
    int32_t pid = -1;
    std::optional<std::string> name;
    TrackId track = kNo<TrackId>;  // made for its first sample under this name
    bool is_alive = false;
  };
  struct Process {
    AddressSpace memory;
    size_t live_threads = 0;
    std::string command_line;
  };

  Thread& thread(TaskIds task);
  void forget_oldest_exit();

  ProfileBuilder& profile_;
  MemoryMaps& maps_;
  std::unordered_map<int32_t, Thread> threads_;  // node maps: callers hold on to entries
  std::unordered_map<int32_t, Process> processes_;
  std::deque<TaskIds> exits_;
  std::function<std::string(int32_t pid)> find_command_line_;
};

}  // namespace flamekit::sampling
