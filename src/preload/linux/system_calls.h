// The library asks the kernel directly. libc's own wrappers may cancel the thread, and the program
// or another library may have replaced them with code that allocates.
#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

namespace flamekit::preload {

template <class Value = void>
Value* pointer_to(uint64_t address) {
  return reinterpret_cast<Value*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Shared if it is a file's. Null on failure.
inline void* map_pages(size_t bytes, long file = -1) {
  const long address = syscall(SYS_mmap, nullptr, bytes, PROT_READ | PROT_WRITE,
                               file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, file, 0L);
  return address == -1 ? nullptr : pointer_to(static_cast<uint64_t>(address));
}

inline int64_t now(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

}  // namespace flamekit::preload
