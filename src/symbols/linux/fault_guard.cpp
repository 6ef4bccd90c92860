#include "symbols/linux/fault_guard.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <mutex>

namespace flamekit {
namespace {

// A signal handler can reach nothing but statics.
struct GuardedThread {
  std::atomic<unsigned> guards = 0;
  std::atomic<unsigned> faults = 0;
};

GuardedThread& guarded_thread() {
  thread_local constinit GuardedThread thread;
  return thread;
}

struct FaultHandling {
  struct sigaction earlier_action{};
  size_t page_bytes = 0;
};

FaultHandling& fault_handling() {
  static constinit FaultHandling handling;
  return handling;
}

bool put_zeros_at(char* address) {
  const size_t page_bytes = fault_handling().page_bytes;
  char* const page = address - reinterpret_cast<uintptr_t>(address) % page_bytes;
  const int earlier_error = errno;
  const bool is_done = mmap(page, page_bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page;
  errno = earlier_error;
  return is_done;
}

// On its return, the instruction that faulted runs again.
void on_bus_error(int signal, siginfo_t* cause, void* context) {
  if (cause->si_code == BUS_ADRERR && guarded_thread().guards > 0 &&
      put_zeros_at(static_cast<char*>(cause->si_addr))) {
    ++guarded_thread().faults;
    return;
  }
  const struct sigaction& earlier = fault_handling().earlier_action;
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, cause, context);
  sigaction(signal, &earlier, nullptr);
  (void)raise(signal);
}

void take_bus_errors() {
  fault_handling().page_bytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGBUS, &action, &fault_handling().earlier_action);
}

}  // namespace

FaultGuard::FaultGuard() : earlier_faults_(guarded_thread().faults) {
  static std::once_flag once;
  std::call_once(once, take_bus_errors);
  ++guarded_thread().guards;
}

FaultGuard::~FaultGuard() { --guarded_thread().guards; }

bool FaultGuard::has_faulted() const { return guarded_thread().faults != earlier_faults_; }

}  // namespace flamekit
