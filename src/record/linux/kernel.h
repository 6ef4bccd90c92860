// What recording asks of the kernel. Tests put a kernel of their own in its place.
#pragma once

#include <linux/perf_event.h>
#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace flamekit {

inline constexpr pid_t kEveryProcess = -1;

struct Kernel {
  static Kernel real();

  // A descriptor, or minus an errno.
  std::function<int(const perf_event_attr& attributes, pid_t thread, int cpu)> open_event;

  // A file under /proc or /sys. Empty if it cannot be read.
  std::function<std::string(const std::string& path)> read;

  std::optional<int64_t> read_number(const std::string& path) const;
  std::vector<int> online_cpus() const;
};

}  // namespace flamekit
