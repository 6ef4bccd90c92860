#include "io/system.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <thread>

#include "io/file.h"
#include "io/linux/pidfd.h"

namespace flamekit {

unsigned available_cores() {
  const auto allowed = static_cast<unsigned>(allowed_cores().size());
  return allowed > 0 ? allowed : std::max(std::thread::hardware_concurrency(), 1U);
}

std::vector<unsigned> allowed_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return {};
  const auto current = static_cast<unsigned>(std::max(sched_getcpu(), 0));
  std::vector<unsigned> cores;
  for (unsigned step = 0; step < CPU_SETSIZE; ++step) {
    const unsigned core = (current + step) % CPU_SETSIZE;
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  }
  return cores;
}

bool pin_to_cores(pid_t pid, std::span<const unsigned> cores) {
  cpu_set_t chosen;
  CPU_ZERO(&chosen);
  for (const unsigned core : cores) CPU_SET(core, &chosen);
  return sched_setaffinity(pid, sizeof chosen, &chosen) == 0;
}

void enlarge_if_pipe(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

int open_nameless_file(const std::string& folder, mode_t mode) {
  if (access("/proc/self/fd", X_OK) != 0) return -1;  // it could never be named
  return open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
}

int name_file(int descriptor, const std::string& path) {
  const std::string self = "/proc/self/fd/" + std::to_string(descriptor);
  return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW);
}

std::optional<int64_t> birth_of(int descriptor) {
  struct statx status{};
  if (statx(descriptor, "", AT_EMPTY_PATH, STATX_BTIME, &status) != 0 ||
      (status.stx_mask & STATX_BTIME) == 0) {
    return std::nullopt;
  }
  return status.stx_btime.tv_sec * 1'000'000'000 + status.stx_btime.tv_nsec;
}

bool exchange_paths(const std::string& a, const std::string& b) {
  return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
}

std::vector<int> own_fatal_signals() {
  std::vector<int> signals{SIGIO, SIGPWR, SIGSTKFLT};
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) signals.push_back(signal);
  return signals;
}

void end_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

void adopt_orphans(bool adopts) { prctl(PR_SET_CHILD_SUBREAPER, adopts ? 1 : 0); }

// `waitid` would also return each time that a sampler in this process stops the child.
bool await_exit(pid_t child) {
  const File process(open_pidfd(child), "a command");
  pollfd ending{.fd = process.descriptor(), .events = POLLIN};
  return ending.fd >= 0 && poll(&ending, 1, -1) > 0;
}

}  // namespace flamekit
