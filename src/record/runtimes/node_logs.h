// Removes the logs that V8 writes beside its perf map, and that NODE_OPTIONS cannot turn off. Each
// thread with JavaScript makes an `isolate-ADDRESS-PID-v8.log` in the process's working folder.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "sampling/machine.h"

namespace flamekit::runtimes {

class IsolateLogs {
 public:
  // `folder` is as the process sees it, and empty if that has ended already.
  void add(pid_t pid, const sampling::ProcessHome& home, const std::string& folder);

  // Those of running processes, so that a program does not come across them among its own files.
  void remove_open();

  void remove_all();

 private:
  struct Running {
    std::string root;
    size_t threads = 0;
    int looks_left = 0;
  };

  bool remove_if_log(const std::filesystem::path& path);
  void search_below_folders();

  std::map<pid_t, Running> running_;
  std::set<std::filesystem::path> folders_;
  std::set<pid_t> pids_;     // as the processes know them, like those in the logs' names
  std::set<pid_t> unfound_;  // those of them of which no log has been seen
};

}  // namespace flamekit::runtimes
