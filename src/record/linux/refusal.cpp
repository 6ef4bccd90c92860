#include "record/linux/refusal.h"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

#include "base/text.h"
#include "record/linux/threads.h"

namespace flamekit {
namespace {

constexpr Reason kUntraceable{
    Severity::warning, "cannot-trace",
    "a process could not be held still, so its own frames or its samples are missing", ""};

std::string explain_denial(const Kernel& kernel, const Refusal& refusal) {
  const std::string self = kernel.read("/proc/self/status");
  const std::string target = kernel.read(fmt::format("/proc/{}/status", refusal.thread));
  const bool is_root = status_field(self, "Uid").starts_with("0\t");
  if (status_field(self, "Seccomp") == "2" && (refusal.error == EPERM || is_root)) {
    return "a seccomp filter forbids it, as containers' do; start the container with "
           "--cap-add PERFMON, or with --security-opt seccomp=unconfined";
  }
  if (!is_root && !target.empty() && status_field(target, "Uid") != status_field(self, "Uid")) {
    return fmt::format("process {} belongs to another user; run flamekit with sudo",
                       refusal.thread);
  }

  // Each step down allows more: 2 one's own user code, 1 its kernel code too, 0 every process.
  int needed = refusal.needs_kernel ? 1 : 2;
  if (refusal.thread == kEveryProcess) needed = 0;
  const int64_t level = kernel.read_number("/proc/sys/kernel/perf_event_paranoid").value_or(needed);
  if (level > needed) {
    return fmt::format(
        "kernel.perf_event_paranoid is {}; {}, or allow it to every user until the next boot: "
        "sudo sysctl kernel.perf_event_paranoid={}",
        level, is_root ? "give the container --cap-add PERFMON" : "run flamekit with sudo", needed);
  }
  return is_root
             ? "a security module such as SELinux or lockdown forbids it; see dmesg"
             : "the process is privileged, or a security module forbids it; run flamekit with sudo";
}

std::string explain(const Kernel& kernel, const Refusal& refusal) {
  switch (refusal.error) {
    case EACCES:
    case EPERM: return explain_denial(kernel, refusal);
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
      return "this machine cannot sample it, and virtual ones seldom can; pass -e cpu-clock";
    case ENOSYS: return "this kernel or sandbox has no perf events; record on another";
    case ESRCH: return fmt::format("process {} has ended; pass one that runs", refusal.thread);
    case EMFILE:
      return "each thread needs a file descriptor for each CPU; raise the limit with ulimit -Hn";
    case EBUSY: return "another profiler has the CPU's counters; stop it, or pass -e cpu-clock";
    default:
      return std::generic_category().message(refusal.error) + "; try -e cpu-clock --stacks fp";
  }
}

}  // namespace

void throw_refusal(const Kernel& kernel, const Refusal& refusal) {
  throw Refused(fmt::format("the kernel refuses to sample {}", refusal.event),
                explain(kernel, refusal));
}

std::string explain_untraceable(const Kernel& kernel, pid_t pid) {
  const std::string self = kernel.read("/proc/self/status");
  const std::string target = kernel.read(fmt::format("/proc/{}/status", pid));
  const bool is_root = status_field(self, "Uid").starts_with("0\t");
  if (const std::string_view tracer = status_field(target, "TracerPid");
      !tracer.empty() && tracer != "0") {
    return fmt::format("process {} is traced by process {}; detach that debugger", pid, tracer);
  }
  if (!is_root && status_field(target, "Uid") != status_field(self, "Uid")) {
    return fmt::format("process {} belongs to another user; run flamekit with sudo", pid);
  }
  // 1 allows only one's own descendants, 2 only root, and 3 no one.
  const int64_t scope = kernel.read_number("/proc/sys/kernel/yama/ptrace_scope").value_or(0);
  if (scope >= 3) return "kernel.yama.ptrace_scope is 3, which only a reboot undoes";
  if (scope > 0 && !is_root) {
    return fmt::format("kernel.yama.ptrace_scope is {}; run flamekit with sudo{}", scope,
                       scope == 1 ? ", or have it start the program" : "");
  }
  if (is_root || status_field(self, "Seccomp") == "2") {
    return "the container or a security module forbids it; start the container with "
           "--cap-add SYS_PTRACE";
  }
  return fmt::format("process {} is privileged, or forbids it; run flamekit with sudo", pid);
}

void report_untraceable(pid_t pid, Diagnostics& diagnostics) {
  diagnostics.report(kUntraceable, {}, explain_untraceable(Kernel::real(), pid));
}

}  // namespace flamekit
