// A descriptor that becomes readable when a process ends.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

namespace flamekit {

// Gives -1 and sets errno if it cannot, as before Linux 5.3. The tarball is built with older
// headers than that, and must still use the call where the kernel has it.
inline int open_pidfd(pid_t process) {
#ifdef SYS_pidfd_open
  constexpr long kCall = SYS_pidfd_open;
#else
  constexpr long kCall = SYS_fsopen + 4;  // these are in the same order on every processor
#endif
  return static_cast<int>(syscall(kCall, process, 0));
}

}  // namespace flamekit
