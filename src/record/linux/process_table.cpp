#include "record/process_table.h"

#include <fmt/format.h>

#include "base/text.h"
#include "io/named_file.h"
#include "record/linux/threads.h"

namespace flamekit {
namespace {

struct ProcessState {
  bool is_zombie = false;
  pid_t parent = 0;
};

// `PID (NAME) STATE PARENT …`, where the name may hold anything.
ProcessState state_of(pid_t pid) {
  const std::string stat = read_named_file(fmt::format("/proc/{}/stat", pid));
  std::string_view fields = std::string_view(stat).substr(stat.rfind(')') + 1);
  return {take_word(fields) == "Z", parse_integer<pid_t>(take_word(fields)).value_or(0)};
}

}  // namespace

std::vector<ListedProcess> list_processes() {
  std::vector<ListedProcess> processes;
  for (const pid_t pid : all_processes()) {
    // The kernel keeps only 15 letters of a name, and a program may change it.
    const std::string arguments = read_named_file(fmt::format("/proc/{}/cmdline", pid));
    processes.push_back({pid,
                         state_of(pid).parent,
                         {name_of_thread(pid, pid), std::string(base_name(arguments.c_str()))}});
  }
  return processes;
}

// A main thread that has left the others to go on shows as a zombie too.
bool is_zombie(pid_t pid) { return state_of(pid).is_zombie && threads_of(pid).size() <= 1; }

}  // namespace flamekit
