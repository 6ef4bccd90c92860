// What the program would have called without us: the functions of whichever allocator it has.
#pragma once

#include <malloc.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <string_view>

namespace flamekit::preload {

// C++'s operators: plain, for arrays, and with each mix of a size, an alignment and `nothrow`.
inline constexpr std::string_view kOperators[] = {"_Znwm",
                                                  "_Znam",
                                                  "_ZnwmRKSt9nothrow_t",
                                                  "_ZnamRKSt9nothrow_t",
                                                  "_ZnwmSt11align_val_t",
                                                  "_ZnamSt11align_val_t",
                                                  "_ZnwmSt11align_val_tRKSt9nothrow_t",
                                                  "_ZnamSt11align_val_tRKSt9nothrow_t",
                                                  "_ZdlPv",
                                                  "_ZdaPv",
                                                  "_ZdlPvm",
                                                  "_ZdaPvm",
                                                  "_ZdlPvRKSt9nothrow_t",
                                                  "_ZdaPvRKSt9nothrow_t",
                                                  "_ZdlPvSt11align_val_t",
                                                  "_ZdaPvSt11align_val_t",
                                                  "_ZdlPvmSt11align_val_t",
                                                  "_ZdaPvmSt11align_val_t",
                                                  "_ZdlPvSt11align_val_tRKSt9nothrow_t",
                                                  "_ZdaPvSt11align_val_tRKSt9nothrow_t"};

// An operator's place in that list. A symbol that is not there does not compile.
struct Operator {
  consteval Operator(const char* symbol) {  // NOLINT(google-explicit-constructor)
    while (kOperators[index] != symbol) ++index;
  }

  size_t index = 0;
};

struct Allocator {
  void* (*malloc)(size_t);
  void* (*calloc)(size_t, size_t);
  void* (*realloc)(void*, size_t);
  void (*free)(void*);
  int (*posix_memalign)(void**, size_t, size_t);
  void* (*aligned_alloc)(size_t, size_t);
  void* (*memalign)(size_t, size_t);
  void* (*valloc)(size_t);
  void* (*pvalloc)(size_t);
  void* (*mmap)(void*, size_t, int, int, int, off_t);
  void* (*mremap)(void*, size_t, size_t, int, ...);
  int (*munmap)(void*, size_t);
  void (*exit_at_once)(int);

  // All null in a program without C++, although it may load some later.
  void* operators[std::size(kOperators)];
  bool operators_call_malloc;  // as those of the C++ libraries do, which then need no watching
};

extern constinit Allocator found_allocator;
extern constinit std::atomic<bool> has_found_allocator;

const Allocator& find_allocator();

// The first call may come before any constructor has run, and comes before any second thread.
inline const Allocator& next() {
  return has_found_allocator.load(std::memory_order_relaxed) ? found_allocator : find_allocator();
}

// From a C++ library that was loaded later, for itself alone. Null if there is none.
void* find_late_operator(Operator which);

}  // namespace flamekit::preload
