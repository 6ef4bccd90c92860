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

std::vector<std::string> arguments_of(pid_t pid) {
  const std::string text = read_named_file(fmt::format("/proc/{}/cmdline", pid));
  // A program that has given itself a title pads that with zeros.
  std::string_view rest = std::string_view(text).substr(0, text.find_last_not_of('\0') + 1);
  std::vector<std::string> words;
  while (!rest.empty()) words.emplace_back(take_until(rest, '\0'));
  return words;
}

std::string name_of_thread(pid_t pid, pid_t tid) {
  std::string name = read_named_file(fmt::format("/proc/{}/task/{}/comm", pid, tid));
  if (name.ends_with('\n')) name.pop_back();
  return name;
}

}  // namespace flamekit
