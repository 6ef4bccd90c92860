#include "record/linux/ptrace/disturbed_calls.h"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include <cerrno>

namespace flamekit {
namespace {

// /dev/zero, /dev/urandom and their kin. Any other file may have no more to give.
bool is_endless(pid_t thread, uint64_t descriptor) {
  constexpr unsigned kMemoryDevices = 1;
  struct stat status{};
  return stat(fmt::format("/proc/{}/fd/{}", thread, descriptor).c_str(), &status) == 0 &&
         S_ISCHR(status.st_mode) && major(status.st_rdev) == kMemoryDevices;
}

// Which argument is the buffer, if the call would have gone on to its end. Its size follows it.
std::optional<size_t> whole_buffer_of(const SystemCall& call, pid_t thread) {
  const auto only_if = [](bool holds) { return holds ? std::optional<size_t>(1) : std::nullopt; };
  const auto is_short = [&] { return static_cast<uint64_t>(call.result) < call.arguments[2]; };
  switch (call.number) {
    case SYS_getrandom: return 0;
    case SYS_write:
    case SYS_sendto: return 1;
    case SYS_recvfrom: return only_if(call.arguments[3] == MSG_WAITALL);
    case SYS_read: return only_if(is_short() && is_endless(thread, call.arguments[0]));
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<int64_t> result_that_restarts(const SystemCall& call) {
  constexpr int64_t kRestartUnlessHandled = 514;  // the kernel's ERESTARTNOHAND
  // The descriptor is gone even if `close` fails.
  if (call.result != -EINTR || call.number == SYS_close) return std::nullopt;
  return -kRestartUnlessHandled;
}

std::optional<SystemCall> rest_of(const SystemCall& call, pid_t thread) {
  if (call.result <= 0) return std::nullopt;
  const auto done = static_cast<uint64_t>(call.result);
  const std::optional<size_t> buffer = whole_buffer_of(call, thread);
  if (!buffer || done >= call.arguments[*buffer + 1]) return std::nullopt;
  SystemCall rest = call;
  rest.arguments[*buffer] += done;
  rest.arguments[*buffer + 1] -= done;
  return rest;
}

}  // namespace flamekit
