#include "record/process_table.h"

#include "base/text.h"
#include "record/linux/thread_probe.h"
#include "record/linux/threads.h"

namespace flamekit {

std::vector<ListedProcess> list_processes() {
  std::vector<ListedProcess> processes;
  for (const pid_t pid : all_processes()) {
    const std::optional<ThreadStatus> status = ThreadProbe({pid, pid}).status();
    if (!status) continue;
    processes.push_back({pid, status->parent, {status->name}});
    // The kernel keeps only 15 letters of a name, and a program may change it.
    const std::vector<std::string> arguments = arguments_of(pid);
    if (!arguments.empty()) processes.back().names.emplace_back(base_name(arguments.front()));
  }
  return processes;
}

bool is_zombie(pid_t pid) {
  const std::optional<ThreadStatus> status = ThreadProbe({pid, pid}).status();
  return status && status->has_process_ended();
}

}  // namespace flamekit
