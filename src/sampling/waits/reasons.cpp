#include "sampling/waits/reasons.h"

#include <algorithm>

#include "base/text.h"

namespace flamekit::sampling {
namespace {

// Compilers inline many of the kernel's functions, and releases rename them. So a sign is a part of
// a name, and each path into a wait has several.
struct Signs {
  WaitReason reason;
  std::string_view parts;  // with spaces between
};

// A fault may go on to wait for a lock or a disk, and any call may be preempted.
constexpr Signs kOverridingSigns[] = {
    {WaitReason::runnable, "preempt_schedule cond_resched sched_yield"},
    {WaitReason::page_fault,
     "handle_mm_fault handle_userfault do_user_addr_fault do_page_fault lock_mm_and_find_vma"}};

// The innermost function that has one decides.
constexpr Signs kKernelSigns[] = {
    {WaitReason::lock,
     "futex mutex_lock rwsem_ semtimedop locks_lock_ fcntl_setlk sys_flock down_common"},
    {WaitReason::sleep,
     "nanosleep sys_pause sigsuspend sigtimedwait timerfd_read signalfd_ msleep"},
    {WaitReason::child, "do_wait kernel_wait vfork kernel_clone do_fork"},
    {WaitReason::disk,
     "io_schedule wait_for_completion_io folio_wait_ wait_on_page wait_on_buffer lock_buffer "
     "submit_bio blk_ blkdev_ rq_qos_ iomap_ filemap_ balance_dirty_pages wb_wait fsync sync_file "
     "ksys_sync read_events jbd2_ ext4_ xfs_ xlog_ btrfs_ f2fs_ zfs_ nfs_ rpc_wait fuse_ "
     "request_wait_answer"},
    {WaitReason::network,
     "pipe_ fifo_open wait_for_partner sock_ sk_wait sk_stream_ skb_ unix_ tcp_ udp_ inet_ ep_poll "
     "epoll_ do_poll sys_poll do_select poll_schedule wait_woken tty_ eventfd_ inotify_ mq_timed "
     "msgrcv msgsnd io_cqring_wait"},
    {WaitReason::other, "signal_stop ptrace_stop freezer"},
    {WaitReason::runnable, "exit_to_user irqentry_exit"}};

// Where the kernel says nothing, or hides its symbols. `read` and `write` may wait for anything.
constexpr Signs kLibrarySigns[] = {
    {WaitReason::lock, "futex lll_lock pthread_mutex pthread_rwlock pthread_cond sem_wait flock"},
    {WaitReason::sleep, "nanosleep pause sigsuspend sigtimedwait"},
    {WaitReason::child, "wait4 waitpid waitid vfork"},
    {WaitReason::disk, "fsync fdatasync pread pwrite msync"},
    {WaitReason::network, "poll select accept connect recv send"}};

// These wait on a futex too.
constexpr Signs kFutexSigns[] = {{WaitReason::child, "pthread_join pthread_clockjoin"},
                                 {WaitReason::sleep, "JVM_Sleep rb_f_sleep"}};

std::optional<WaitReason> innermost_sign(std::span<const std::string_view> symbols,
                                         std::span<const Signs> table) {
  for (size_t depth = symbols.size(); depth-- > 0;) {
    for (auto [reason, parts] : table) {
      while (!parts.empty()) {
        if (contains(symbols[depth], take_word(parts))) return reason;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

WaitReason reason_for_wait(std::span<const std::string_view> in_program,
                           std::span<const std::string_view> in_kernel) {
  constexpr size_t kLibraryFrames = 3;
  std::optional<WaitReason> reason = innermost_sign(in_kernel, kOverridingSigns);
  if (!reason) reason = innermost_sign(in_kernel, kKernelSigns);
  if (!reason) {
    reason =
        innermost_sign(in_program.last(std::min(in_program.size(), kLibraryFrames)), kLibrarySigns);
  }
  if (reason == WaitReason::lock) return innermost_sign(in_program, kFutexSigns).value_or(*reason);
  return reason.value_or(WaitReason::other);
}

bool is_scheduler(std::string_view kernel_symbol) {
  while (take_prefix(kernel_symbol, "_")) {
  }
  return kernel_symbol == "schedule" ||
         starts_with_any(kernel_symbol, {"finish_task_switch", "context_switch", "perf_trace_",
                                         "perf_tp_event", "traceiter_", "try_to_wake_up"});
}

bool enters_interrupt(std::string_view kernel_symbol) {
  return starts_with_any(kernel_symbol, {"asm_sysvec_", "asm_common_interrupt", "ret_from_intr",
                                         "apic_timer_interrupt", "asm_fred_entrypoint_kernel",
                                         "el0t_64_irq", "el1h_64_irq", "el0_irq", "el1_irq"});
}

}  // namespace flamekit::sampling
