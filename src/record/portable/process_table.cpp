#include "record/process_table.h"

#include <algorithm>

#include "base/text.h"
#include "io/process.h"

namespace flamekit {

std::vector<ListedProcess> list_processes() {
  const std::string table = Process({find_program("ps").value_or("/bin/ps"), "-A", "-o",
                                     "pid=", "-o", "ppid=", "-o", "comm="})
                                .read_all();
  std::vector<ListedProcess> processes;
  for (std::string_view row : split(table, "\n")) {
    const auto pid = parse_integer<pid_t>(take_word(row));
    const auto parent = parse_integer<pid_t>(take_word(row));
    if (pid && parent) processes.push_back({*pid, *parent, {std::string(base_name(trim(row)))}});
  }
  std::ranges::sort(processes, {}, &ListedProcess::pid);
  return processes;
}

bool is_zombie(pid_t /*pid*/) { return false; }

}  // namespace flamekit
