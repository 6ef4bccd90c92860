#include "io/system.h"

#include <sys/wait.h>

#include <algorithm>
#include <thread>

namespace flamekit {

unsigned available_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }

std::vector<unsigned> allowed_cores() { return {}; }

bool pin_to_cores(pid_t /*pid*/, std::span<const unsigned> /*cores*/) { return false; }

void enlarge_if_pipe(int /*descriptor*/) {}

int open_nameless_file(const std::string& /*folder*/, mode_t /*mode*/) { return -1; }

int name_file(int /*descriptor*/, const std::string& /*path*/) { return -1; }

std::optional<int64_t> birth_of(int /*descriptor*/) { return std::nullopt; }

bool exchange_paths(const std::string& /*a*/, const std::string& /*b*/) { return false; }

std::vector<int> own_fatal_signals() { return {}; }

void end_with_parent() {}

void adopt_orphans(bool /*adopts*/) {}

bool await_exit(pid_t child) {
  siginfo_t news{};
  return waitid(P_PID, static_cast<id_t>(child), &news, WEXITED | WNOWAIT) == 0 &&
         news.si_code != CLD_STOPPED;
}

}  // namespace flamekit
