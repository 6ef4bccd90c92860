#include "record/linux/threads.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "io/named_file.h"

namespace flamekit {
namespace {

std::vector<pid_t> numbered_entries(const std::string& folder) {
  std::vector<pid_t> numbers;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end;
       entry.increment(gone)) {
    if (const auto number = parse_integer<pid_t>(entry->path().filename().native())) {
      numbers.push_back(*number);
    }
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::vector<std::string> zero_terminated_texts(pid_t pid, std::string_view file) {
  const std::string bytes = read_named_file(fmt::format("/proc/{}/{}", pid, file));
  std::vector<std::string> texts;
  for (std::string_view rest = bytes; !rest.empty();) texts.emplace_back(take_until(rest, '\0'));
  return texts;
}

}  // namespace

std::vector<pid_t> all_processes() { return numbered_entries("/proc"); }

std::vector<pid_t> threads_of(pid_t pid) {
  return numbered_entries(fmt::format("/proc/{}/task", pid));
}

pid_t live_thread_of(pid_t pid) {
  for (const pid_t tid : threads_of(pid)) {
    if (access(fmt::format("/proc/{}/task/{}/cwd", pid, tid).c_str(), F_OK) == 0) return tid;
  }
  return pid;
}

std::string mappings_of(pid_t pid) {
  std::string listing = read_named_file(fmt::format("/proc/{}/maps", pid));
  if (!listing.empty()) return listing;
  return read_named_file(fmt::format("/proc/{}/task/{}/maps", pid, live_thread_of(pid)));
}

std::vector<std::string> arguments_of(pid_t pid) { return zero_terminated_texts(pid, "cmdline"); }

Environment environment_of(pid_t pid) { return Environment(zero_terminated_texts(pid, "environ")); }

std::string name_of_thread(pid_t pid, pid_t tid) {
  std::string name = read_named_file(fmt::format("/proc/{}/task/{}/comm", pid, tid));
  if (name.ends_with('\n')) name.pop_back();
  return name;
}

std::string_view status_field(std::string_view status, std::string_view name) {
  while (!status.empty()) {
    std::string_view line = take_line(status);
    if (take_until(line, ':') == name) return trim(line);
  }
  return {};
}

}  // namespace flamekit
