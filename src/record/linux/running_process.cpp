#include "record/linux/running_process.h"

#include <fmt/format.h>

#include "io/named_file.h"
#include "record/linux/threads.h"
#include "record/process_maps.h"

namespace flamekit {

void describe_running(pid_t pid, sampling::Session& session) {
  for (const pid_t tid : threads_of(pid))
    session.tasks().rename({pid, tid}, name_of_thread(pid, tid));
  const std::string maps =
      read_named_file(fmt::format("/proc/{}/task/{}/maps", pid, live_thread_of(pid)));
  for (const sampling::MapRecord& map : code_mappings(pid, maps)) session.map(map);
}

}  // namespace flamekit
