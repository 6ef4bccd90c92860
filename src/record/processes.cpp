#include "record/processes.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "record/process_table.h"

namespace flamekit {
namespace {

std::vector<pid_t> processes_named(const std::string& name) {
  std::vector<pid_t> pids;
  for (const auto& [pid, parent, names] : list_processes()) {
    if (pid != getpid() && std::ranges::count(names, name) > 0 && is_running(pid))
      pids.push_back(pid);
  }
  if (pids.empty())
    throw Error(fmt::format("no process is named '{}'; see ps -A, or pass a pid", name));
  return pids;
}

}  // namespace

std::vector<pid_t> find_processes(const std::string& pid_or_name) {
  if (!consists_of(pid_or_name, [](char c) { return is_digit(c) || c == ','; })) {
    if (pid_or_name.empty()) throw UsageError("-p takes a pid or a name, and was given nothing");
    return processes_named(pid_or_name);
  }
  std::vector<pid_t> pids;
  for (const std::string_view word : split(pid_or_name, ",")) {
    const pid_t pid = parse_integer<pid_t>(word).value_or(0);
    if (pid == 0 || !is_running(pid))
      throw Error(fmt::format("no process has the pid '{}'; see ps -A", word));
    if (std::ranges::count(pids, pid) == 0) pids.push_back(pid);
  }
  return pids;
}

bool is_running(pid_t pid) { return (kill(pid, 0) == 0 || errno != ESRCH) && !is_zombie(pid); }

std::string name_of_process(pid_t pid) {
  for (const ListedProcess& process : list_processes()) {
    if (process.pid == pid) return process.names.front();
  }
  return "";
}

std::vector<pid_t> with_descendants(std::vector<pid_t> pids) {
  std::multimap<pid_t, pid_t> children;
  for (const auto& [pid, parent, names] : list_processes()) {
    const bool is_listed = std::ranges::count(pids, pid) > 0;
    if (pid != getpid() && !is_listed) children.emplace(parent, pid);
  }
  for (size_t next = 0; next < pids.size(); ++next) {
    while (const auto child = children.extract(pids[next])) pids.push_back(child.mapped());
  }
  return pids;
}

}  // namespace flamekit
