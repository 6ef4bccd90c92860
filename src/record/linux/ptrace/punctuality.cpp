#include "record/linux/ptrace/punctuality.h"

#include <linux/sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace flamekit {
namespace {

// The `sched_attr` of sched_setattr(2). The kernel's header for it clashes with glibc's <sched.h>.
struct SchedulingWishes {
  uint32_t size;
  uint32_t policy;
  uint64_t flags;
  int32_t nice;
  uint32_t priority;
  uint64_t slice;
  uint64_t deadline;
  uint64_t period;
};

}  // namespace

void ask_for_short_time_slices() {
  constexpr uint64_t kShortestSlice = 100'000;
  SchedulingWishes wishes{};
  if (syscall(SYS_sched_getattr, 0, &wishes, sizeof wishes, 0) != 0) return;
  // The flag that keeps these slices from our children would take a raised priority from them too.
  if (wishes.policy != SCHED_NORMAL || wishes.nice < 0) return;
  wishes.flags = SCHED_FLAG_RESET_ON_FORK;
  wishes.slice = kShortestSlice;
  syscall(SYS_sched_setattr, 0, &wishes, 0);
}

}  // namespace flamekit
