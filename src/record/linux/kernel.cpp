#include "record/linux/kernel.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "base/text.h"
#include "io/named_file.h"
#include "record/linux/tracefs.h"

namespace flamekit {

Kernel Kernel::real() {
  const auto open_event = [](const perf_event_attr& attributes, pid_t thread, int cpu) {
    perf_event_attr copy = attributes;  // the kernel may write its own size there
    const long result = syscall(SYS_perf_event_open, &copy, thread, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    return result >= 0 ? static_cast<int>(result) : -errno;
  };
  const auto read = [](const std::string& path) {
    return path.starts_with(kTracefs) ? read_tracefs(path.substr(kTracefs.size()))
                                      : read_named_file(path);
  };
  return {open_event, read};
}

std::optional<int64_t> Kernel::read_number(const std::string& path) const {
  const std::string text = read(path);
  std::string_view lines = text;
  return parse_integer<int64_t>(take_line(lines));
}

// As in `0-3,8`.
std::vector<int> Kernel::online_cpus() const {
  const std::string text = read("/sys/devices/system/cpu/online");
  std::string_view lines = text;
  std::vector<int> cpus;
  for (std::string_view range : split(take_line(lines), ",")) {
    const std::optional<int> first = parse_integer<int>(take_until(range, '-'));
    if (!first) continue;
    const int last = parse_integer<int>(range).value_or(*first);
    for (int cpu = *first; cpu <= last; ++cpu) cpus.push_back(cpu);
  }
  const bool has_no_list = cpus.empty();
  for (int cpu = 0; has_no_list && cpu < sysconf(_SC_NPROCESSORS_ONLN); ++cpu) cpus.push_back(cpu);
  return cpus;
}

}  // namespace flamekit
