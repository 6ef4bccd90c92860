#include "record/linux/ptrace/hold.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <utility>

#include "record/linux/clock.h"
#include "record/linux/ptrace/disturbed_calls.h"

namespace flamekit {
namespace {

constexpr int kSystemCallStop = SIGTRAP | 0x80;
constexpr pid_t kBuried = -1;

// A signal handler can reach nothing else.
struct BellState {
  std::atomic<int> descriptor = -1;
  std::atomic<bool> is_awaited = false;
  std::atomic<bool> has_rung = false;
  std::array<std::atomic<pid_t>, 256> held_threads{};  // other than main threads; zero if free
};

BellState& bell_state() {
  static constinit BellState state;
  return state;
}

// Leaves the news to be had again. `si_pid` is zero if there is none. With __WCLONE, a child of
// ours counts only while we trace it.
std::optional<siginfo_t> peek(pid_t thread) {
  siginfo_t news{};
  const auto options = static_cast<int>(WEXITED | WSTOPPED | WNOHANG | WNOWAIT | __WCLONE);
  if (waitid(P_PID, static_cast<id_t>(thread), &news, options) != 0) return std::nullopt;
  return news;
}

bool tells_of_end(const siginfo_t& news) {
  return news.si_code == CLD_EXITED || news.si_code == CLD_KILLED || news.si_code == CLD_DUMPED;
}

void bury(pid_t thread) { waitpid(thread, nullptr, WNOHANG | __WALL); }

// An exec waits until the other threads are buried, which is our job for those that we hold. And a
// request to hold any thread waits for that exec. Only a signal handler runs meanwhile.
void bury_held_threads() {
  for (std::atomic<pid_t>& slot : bell_state().held_threads) {
    pid_t thread = slot;
    const std::optional<siginfo_t> news = thread > 0 ? peek(thread) : std::nullopt;
    if (news && tells_of_end(*news) && slot.compare_exchange_strong(thread, kBuried)) bury(thread);
  }
}

void ring(int /*signal*/, siginfo_t* /*news*/, void* /*context*/) {
  const int saved_errno = errno;
  bury_held_threads();
  bell_state().has_rung = true;
  if (bell_state().is_awaited) eventfd_write(bell_state().descriptor, 1);
  errno = saved_errno;
}

void handle_children(int flags, struct sigaction* earlier = nullptr) {
  struct sigaction action{};
  action.sa_sigaction = ring;
  action.sa_flags = SA_SIGINFO | SA_RESTART | flags;
  sigaction(SIGCHLD, &action, earlier);
}

std::optional<size_t> take_slot(pid_t thread) {
  auto& slots = bell_state().held_threads;
  for (size_t index = 0; index < slots.size(); ++index) {
    if (slots[index] != 0) continue;
    slots[index] = thread;
    return index;
  }
  return std::nullopt;
}

}  // namespace

StopBell::StopBell() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "an eventfd") {
  if (bell_.descriptor() < 0) throw_system_error(bell_.name(), "open");
  bell_state().descriptor = bell_.descriptor();
  handle_children(SA_NOCLDSTOP, &earlier_action_);
}

void StopBell::ring_for_stops(bool is_on) {
  if (std::exchange(rings_for_stops_, is_on) != is_on) handle_children(is_on ? 0 : SA_NOCLDSTOP);
}

StopBell::~StopBell() { sigaction(SIGCHLD, &earlier_action_, nullptr); }

void StopBell::wait(std::chrono::nanoseconds longest) {
  BellState& state = bell_state();
  state.is_awaited = true;
  if (!state.has_rung) {
    pollfd bell{bell_.descriptor(), POLLIN};
    const timespec timeout = as_timespec(longest);
    eventfd_t rings = 0;
    if (ppoll(&bell, 1, &timeout, nullptr) != 0) eventfd_read(bell.fd, &rings);
  }
  state.is_awaited = false;
  state.has_rung = false;
}

int refusal_to_trace(pid_t pid) {
  // Both calls fail anyway: nothing is at address zero, and the process is not traced yet.
  char byte = 0;
  const iovec local{&byte, 1};
  const iovec remote{nullptr, 1};
  if (process_vm_readv(pid, &local, 1, &remote, 1, 0) < 0 && errno != EFAULT) return errno;
  unsigned long message = 0;
  return ptrace(PTRACE_GETEVENTMSG, pid, nullptr, &message) != 0 && errno != ESRCH ? errno : 0;
}

Hold::Hold(sampling::TaskIds task, bool is_ours) : task_(task), is_ours_(is_ours) {
  if (task.tid != task.pid) {
    slot_ = take_slot(task.tid);
    if (!slot_) return;
  }
  if (ptrace(PTRACE_SEIZE, task.tid, nullptr, uintptr_t{PTRACE_O_TRACESYSGOOD}) != 0) {
    refusal_ = errno;
    return;
  }
  step_ = Step::stopping;
  hurry();
}

Hold::~Hold() {
  if (slot_) bell_state().held_threads[*slot_] = 0;
}

void Hold::hurry() const { ptrace(PTRACE_INTERRUPT, task_.tid, nullptr, nullptr); }

Hold::State Hold::poll() {
  if (step_ != Step::still && step_ != Step::over) {
    const std::optional<siginfo_t> news = peek(task_.tid);
    if (!news || tells_of_end(*news)) {
      on_end();
    } else if (news->si_pid != 0) {
      on_stop(news->si_status);
    }
  }
  if (step_ == Step::over) return State::over;
  return step_ == Step::still ? State::still : State::waiting;
}

void Hold::on_end() {
  // A thread that calls exec takes the id of the main thread, and is then still ours to release.
  if (slot_ && task_.tid != task_.pid && !peek(task_.tid) &&
      bell_state().held_threads[*slot_] != kBuried &&
      ptrace(PTRACE_INTERRUPT, task_.pid, nullptr, nullptr) == 0) {
    task_.tid = task_.pid;
    step_ = Step::stopping;
    return;
  }
  if (!is_ours_ || task_.tid != task_.pid) bury(task_.tid);
  step_ = Step::over;
}

void Hold::on_stop(int status) {
  const bool is_in_call = status == kSystemCallStop;
  const bool is_our_stop = status >> 8 == PTRACE_EVENT_STOP;  // or job control's, which stays
  signal_ = is_in_call || is_our_stop ? 0 : status;
  if (step_ == Step::stopping) {
    registers_ = Registers::of(task_.tid);
    step_ = Step::still;
  } else if (step_ == Step::entering_rest && is_in_call) {
    step_ = Step::leaving_rest;
    ptrace(PTRACE_SYSCALL, task_.tid, nullptr, nullptr);
  } else {
    // The program sees one call, which has moved the bytes of both.
    const std::optional<Registers> now = Registers::of(task_.tid);
    const std::optional<SystemCall> rest = now ? now->system_call() : std::nullopt;
    if (step_ == Step::leaving_rest && rest && rest->result > 0) {
      registers_->set_result(registers_->system_call()->result + rest->result);
    }
    registers_->store(task_.tid);
    detach(signal_);
  }
}

void Hold::release() {
  const std::optional<SystemCall> call = registers_ ? registers_->system_call() : std::nullopt;
  if (!call) return detach(signal_);
  Registers changed = *registers_;
  if (const std::optional<int64_t> result = result_that_restarts(*call)) {
    changed.set_result(*result);
    changed.store(task_.tid);
  } else if (const auto rest = signal_ == 0 ? rest_of(*call, task_.tid) : std::nullopt) {
    changed.repeat(*rest);
    changed.store(task_.tid);
    step_ = Step::entering_rest;
    ptrace(PTRACE_SYSCALL, task_.tid, nullptr, nullptr);
    return;
  }
  detach(signal_);
}

// This fails only if the thread has been killed meanwhile, and then it has yet to be buried.
void Hold::detach(int signal) {
  const bool is_free =
      ptrace(PTRACE_DETACH, task_.tid, nullptr, static_cast<uintptr_t>(signal)) == 0;
  step_ = is_free ? Step::over : Step::stopping;
}

}  // namespace flamekit
