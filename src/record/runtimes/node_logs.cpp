#include "record/runtimes/node_logs.h"

#include <fmt/format.h>

#include <deque>

#include "base/text.h"
#include "io/folder_entries.h"

namespace flamekit::runtimes {
namespace {

namespace fs = std::filesystem;

std::optional<pid_t> writer_of_log(std::string_view name) {
  if (!take_prefix(name, "isolate-0x") || !take_suffix(name, "-v8.log")) return std::nullopt;
  if (!consists_of(take_until(name, '-'), is_hex)) return std::nullopt;
  return parse_integer<pid_t>(name);
}

}  // namespace

void IsolateLogs::add(pid_t pid, const sampling::ProcessHome& home, const std::string& folder) {
  pids_.insert(home.pid);
  unfound_.insert(home.pid);
  if (folder.empty()) return;
  folders_.insert(home.root + folder);
  running_[pid] = {home.root};
}

bool IsolateLogs::remove_if_log(const fs::path& path) {
  const std::optional<pid_t> writer = writer_of_log(path.filename().native());
  if (!writer || !pids_.contains(*writer)) return false;
  unfound_.erase(*writer);
  std::error_code ignored;
  return fs::remove(path, ignored);
}

void IsolateLogs::remove_open() {
  // A server may have thousands of files open, so they are looked at only after threads have come
  // or gone. A new thread takes a moment to open its log.
  constexpr int kLooksAfterChange = 3;
  std::error_code ignored;
  for (auto entry = running_.begin(); entry != running_.end();) {
    const fs::path process = fmt::format("/proc/{}", entry->first);
    const fs::path folder = fs::read_symlink(process / "cwd", ignored);
    if (folder.empty()) {
      entry = running_.erase(entry);
      continue;
    }
    Running& running = (entry++)->second;
    folders_.insert(running.root + folder.native());
    const size_t threads = fs::hard_link_count(process / "task", ignored);
    if (std::exchange(running.threads, threads) != threads) running.looks_left = kLooksAfterChange;
    if (running.looks_left == 0) continue;
    --running.looks_left;
    for (const fs::directory_entry& descriptor : entries_in(process / "fd")) {
      const fs::path file = running.root + fs::read_symlink(descriptor, ignored).native();
      if (remove_if_log(file)) folders_.insert(file.parent_path());
    }
  }
}

void IsolateLogs::remove_all() {
  if (pids_.empty()) return;
  remove_open();
  std::error_code ignored;
  folders_.insert(fs::current_path(ignored));
  for (const fs::path& folder : folders_) {
    for (const fs::directory_entry& entry : entries_in(folder)) remove_if_log(entry);
  }
  search_below_folders();
}

// A process that ended before it was looked at most likely worked near the others.
void IsolateLogs::search_below_folders() {
  constexpr size_t kMostEntries = 20'000;
  std::deque<fs::path> queue(folders_.begin(), folders_.end());
  std::error_code ignored;
  for (size_t seen = 0; !unfound_.empty() && !queue.empty() && seen < kMostEntries;) {
    for (const fs::directory_entry& entry : entries_in(queue.front())) {
      ++seen;
      if (remove_if_log(entry) || entry.is_symlink(ignored)) continue;
      if (entry.is_directory(ignored)) queue.push_back(entry);
    }
    queue.pop_front();
  }
}

}  // namespace flamekit::runtimes
