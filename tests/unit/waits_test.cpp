// The reasons for waits, and the account of a thread's time.
#include <gtest/gtest.h>

#include "base/text.h"
#include "sampling/perf/wakeups.h"
#include "sampling/waits/reasons.h"
#include "support.h"

namespace flamekit::test {
namespace {

std::string_view reason_of(std::string_view program, std::string_view kernel) {
  return label_of(sampling::reason_for_wait(split(program, ";"), split(kernel, ";")));
}

TEST(WaitReasons, FollowTheKernelsFrames) {
  const std::pair<std::string_view, std::string_view> paths[] = {
      {"__x64_sys_futex;do_futex;futex_wait;futex_wait_queue_me", "lock"},
      {"vfs_write;ext4_buffered_write_iter;down_write;rwsem_down_write_slowpath", "lock"},
      {"__arm64_sys_flock;locks_lock_inode_wait", "lock"},
      {"common_nsleep;hrtimer_nanosleep;do_nanosleep", "sleep"},
      {"do_sigtimedwait;schedule_hrtimeout_range", "sleep"},
      {"do_fsync;ext4_sync_file;jbd2_log_wait_commit", "disk"},
      {"vfs_read;filemap_read;filemap_get_pages;folio_wait_bit_common;io_schedule", "disk"},
      {"xfs_file_buffered_write;balance_dirty_pages;io_schedule_timeout", "disk"},
      {"do_epoll_wait;ep_poll;schedule_hrtimeout_range_clock", "network or pipe"},
      {"inet_recvmsg;tcp_recvmsg;sk_wait_data;wait_woken;schedule_timeout", "network or pipe"},
      {"ksys_write;anon_pipe_write", "network or pipe"},
      {"__sys_accept4;inet_accept;inet_csk_accept;schedule_timeout", "network or pipe"},
      {"kernel_wait4;do_wait", "child"},
      {"__do_sys_vfork;kernel_clone;wait_for_completion_state;schedule_timeout", "child"},
      {"asm_exc_page_fault;handle_mm_fault;filemap_fault;folio_wait_bit;io_schedule", "page fault"},
      {"el0_da;do_mem_abort;do_page_fault;down_read;rwsem_down_read_slowpath", "page fault"},
      {"asm_sysvec_apic_timer_interrupt;irqentry_exit_to_user_mode", "runnable"},
      {"vfs_read;filemap_read;__cond_resched", "runnable"},
      {"exit_to_user_mode_loop;get_signal;do_signal_stop", "other"},
      {"__x64_sys_ioctl;kvm_vcpu_block", "other"}};
  for (const auto& [kernel, reason] : paths) EXPECT_EQ(reason_of("main", kernel), reason) << kernel;
}

TEST(WaitReasons, FollowTheLibraryWhereTheKernelSaysTooLittle) {
  EXPECT_EQ(reason_of("main;__pthread_clockjoin_ex;futex_wait", "futex_wait"), "child");
  EXPECT_EQ(reason_of("main;usleep;clock_nanosleep", ""), "sleep");
  EXPECT_EQ(reason_of("main;epoll_wait", ""), "network or pipe");
  EXPECT_EQ(reason_of("send_mail;a;b;read", ""), "other");
}

// Two threads, whose frames are named at once. Those in capitals are the kernel's.
class TwoThreads : public testing::Test {
 protected:
  static constexpr sampling::TaskIds kWaiter{7, 7};
  static constexpr sampling::TaskIds kWaker{7, 8};

  TwoThreads() {
    session_.tasks().rename(kWaiter, "waiter");
    session_.tasks().rename(kWaker, "waker");
    at(100).fork(kWaiter.tid);
    clock().switch_in(kWaiter.tid, track());
  }

  sampling::WallClock& clock() { return session_.wall_clock(); }
  TrackId track() { return session_.tasks().track_of(kWaiter); }

  sampling::WallClock& at(Nanoseconds time) {
    clock().tick(time);
    return clock();
  }

  std::vector<FrameId> locate(std::string_view root_first) {
    std::vector<FrameId> leaf_first;
    for (const std::string_view name : split(root_first, ";")) {
      const bool is_kernels = name != to_lower(name);
      leaf_first.insert(leaf_first.begin(),
                        session_.locate_named("", {to_lower(name)},
                                              is_kernels ? FrameKind::kernel : FrameKind::user));
    }
    return leaf_first;
  }

  void leave(Nanoseconds time, std::string_view stack, bool is_preempted = false) {
    at(time).switch_sample(kWaiter.tid,
                           {session_.samples().stack(locate(stack), track()), track()});
    clock().switch_out(kWaiter.tid, track(), is_preempted);
  }
  void wake(Nanoseconds time, sampling::TaskIds waker, std::string_view stack) {
    at(time);
    wakeups_.add(kWaiter.tid, waker, locate(stack));
  }
  void arrive(Nanoseconds time) { at(time).switch_in(kWaiter.tid, track()); }

  LoadedProfile& loaded() {
    if (!loaded_) {
      session_.finish({});
      loaded_ = complete_profile({std::move(profile_).finish(), {{"input"}}},
                                 {.needs = Needs::everything()});
    }
    return *loaded_;
  }

  std::string fold(const std::string& metric) {
    return write_as("folded", loaded(), {.metric = metric, .root = RootBy::none});
  }

 private:
  sampling::Machine machine_;
  ProfileBuilder profile_{Needs::everything()};
  Diagnostics diagnostics_;
  sampling::Session session_{machine_, {}, profile_, diagnostics_};
  sampling::Wakeups wakeups_{session_};
  std::optional<LoadedProfile> loaded_;
};

TEST_F(TwoThreads, AWakeUpEndsAWaitAndTheRestIsRunnable) {
  leave(110, "serve;Futex_wait;Schedule;__Schedule");
  wake(150, kWaker, "rebuild;Futex_wake;Try_to_wake_up");
  wake(151, kWaker, "again");
  arrive(153);
  EXPECT_EQ(fold("wall"), "[not sampled] 10\nserve;[wait: lock] 40\nserve;[wait: runnable] 3\n");
  EXPECT_EQ(fold("off-wake"),
            "serve;futex_wait;[wait: lock];futex_wake;rebuild;waker 40\n"
            "serve;futex_wait;[wait: runnable] 3\n");
  ASSERT_EQ(loaded().profile.flows.size(), 1U);
  EXPECT_EQ(loaded().profile.flows.front().source.time, 150);
}

TEST_F(TwoThreads, AnInterruptIsNotTheThreadThatItMet) {
  leave(100, "nap;Do_nanosleep");
  wake(150, kWaker, "bystander;Asm_sysvec_apic_timer_interrupt;Hrtimer_wakeup");
  leave((arrive(150), 150), "fetch;Tcp_recvmsg");
  wake(170, {99, 99}, "Tcp_rcv");
  EXPECT_EQ(
      fold("off-wake"),
      "fetch;tcp_recvmsg;[wait: network or pipe];tcp_rcv;[another process] 20\n"
      "nap;do_nanosleep;[wait: sleep];hrtimer_wakeup;asm_sysvec_apic_timer_interrupt;[timer] 50\n");
  EXPECT_TRUE(loaded().profile.flows.empty());
}

TEST_F(TwoThreads, OneThatIsWokenOnItsWayOffOrPreemptedIsRunnable) {
  wake(100, kWaker, "rebuild");
  leave(100, "serve;Futex_wait");
  arrive(120);
  leave(120, "serve;Futex_wait", /*is_preempted=*/true);
  arrive(125);
  EXPECT_EQ(fold("wall"), "serve;[wait: runnable] 25\n");
}

TEST_F(TwoThreads, TheSchedulersAccountEndsWaitsWhoseWakeUpIsNotSeen) {
  const auto account = [](Nanoseconds running, Nanoseconds runnable) {
    return
        [=](int32_t) { return std::optional<sampling::WallClock::Account>({running, runnable}); };
  };
  clock().settle(account(0, 0));
  leave(110, "short;Do_nanosleep");
  arrive(114);
  leave(114, "long;Do_nanosleep");
  arrive(214);
  clock().settle(account(16, 24));
  EXPECT_EQ(fold("wall"),
            "[not sampled] 16\nlong;[wait: runnable] 23\nlong;[wait: sleep] 74\n"
            "short;[wait: runnable] 1\n");
}

}  // namespace
}  // namespace flamekit::test
