// What the library does about an allocation or a release. The inline parts run for each one, and
// mostly find that there is nothing to do.
//
// No lock of ours is held while the allocator runs. An allocation is told after it, and a release
// before, so the messages about one address are in order whatever the threads do.
#pragma once

#include <link.h>
#include <pthread.h>

#include "preload/linux/byte_sampler.h"
#include "preload/linux/link.h"
#include "preload/linux/own_stack.h"
#include "preload/linux/sampled_objects.h"
#include "preload/linux/system_calls.h"

namespace flamekit::preload {

struct WatchedThread {
  ByteSampler sampler;

  // One function of an allocator may call another, as `new` calls `malloc`. Only the inner one's
  // object counts, and a release is told once.
  bool has_just_allocated;
  const void* being_released;

  bool is_telling;  // a signal handler may allocate meanwhile
  int64_t process_start;
  int32_t id;
  int64_t named_at;
  char name[16];
  OwnStack stack;
};

// A larger alignment would give the library a segment that RHEL 8's loader refuses.
#ifdef __x86_64__
inline constexpr size_t kLargestPage = 4096;
#else
inline constexpr size_t kLargestPage = 65536;
#endif

// The kernel makes this all zeros in a forked child, however that was forked. So the child starts
// with an open lock and a channel of its own.
struct alignas(kLargestPage) WatchedProcess {
  pthread_mutex_t lock;
  int64_t start;
  uint64_t samples;
  uint64_t times;
  int64_t time;
  std::atomic<bool> tells_all;
  std::atomic<bool> has_listed_code;
  Link link;
  SampledObjects objects;
};

extern constinit thread_local WatchedThread this_thread;
extern constinit WatchedProcess this_process;

// Makes the process known to flamekit, even if it never allocates.
void start_watching();

void tell_allocation(const void* object, uint64_t size);
void tell_release(const void* object);

// For `realloc`, which may fail. Returns when it began, if the object is one that flamekit knows.
int64_t begin_moving(const void* object);
void end_moving(const void* object, int64_t began, bool is_released);

// For an `unmap` or a `remap`, `began` is when the call did.
void tell_mapping(Event event, const void* start, uint64_t size, int64_t began = 0);

// The loader allocates after it has mapped a library, and frees after it has unmapped one. Asking
// it instead would take its lock.
inline void notice_loader() {
  if (_r_debug.r_state != r_debug::RT_CONSISTENT) [[unlikely]] {
    this_process.has_listed_code.store(false, std::memory_order_relaxed);
  }
}

inline bool may_be_known(const void* object) {
  return this_process.tells_all.load(std::memory_order_relaxed) ||
         this_process.objects.may_hold(address_of(object));
}

template <class Allocate>
[[gnu::always_inline]] inline void* watch_allocation(uint64_t size, Allocate allocate) {
  this_thread.has_just_allocated = false;
  void* object = allocate();
  if (!this_thread.has_just_allocated && object != nullptr) {
    notice_loader();
    if (!this_thread.sampler.passes(size)) [[unlikely]] {
      tell_allocation(object, size);
    }
    this_thread.has_just_allocated = true;
  }
  return object;
}

template <class Release>
[[gnu::always_inline]] inline void watch_release(const void* object, Release release) {
  notice_loader();
  if (!may_be_known(object) || object == nullptr || object == this_thread.being_released)
      [[likely]] {
    return release();
  }
  tell_release(object);
  this_thread.being_released = object;
  release();
  this_thread.being_released = nullptr;
}

}  // namespace flamekit::preload
