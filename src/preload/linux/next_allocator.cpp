#include "preload/linux/next_allocator.h"

#include <dlfcn.h>

#include <cstring>
#include <utility>

#include "preload/linux/watch.h"

namespace flamekit::preload {

constinit Allocator found_allocator{};
constinit std::atomic<bool> has_found_allocator{};

namespace {

// The loader allocates to describe a symbol that it has not found, and frees that at the next one
// that it finds. It gets this memory, and not the program's.
void* allocate_for_loader(size_t size) {
  alignas(16) static char memory[8192];
  static size_t used = 0;
  if (size > sizeof memory - used) return nullptr;
  this_thread.has_just_allocated = true;
  return memory + std::exchange(used, (used + size + 15) / 16 * 16);
}

constexpr Allocator kLoadersAllocator{
    .malloc = allocate_for_loader,
    .calloc = [](size_t count, size_t size) { return allocate_for_loader(count * size); },
    .free = [](void*) {}};

template <class Function>
void find(Function*& function, const char* symbol) {
  function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol));
}

}  // namespace

const Allocator& find_allocator() {
  static bool is_finding = false;
  if (std::exchange(is_finding, true)) return kLoadersAllocator;
  Allocator& found = found_allocator;
  for (size_t index = 0; index < std::size(kOperators); ++index) {
    found.operators[index] = dlsym(RTLD_NEXT, kOperators[index].data());
    if (found.operators[0] == nullptr) break;
  }
  Dl_info owner{};
  found.operators_call_malloc = found.operators[0] != nullptr &&
                                dladdr(found.operators[0], &owner) != 0 &&
                                std::strstr(owner.dli_fname, "c++.so") != nullptr;
  find(found.malloc, "malloc");
  find(found.calloc, "calloc");
  find(found.realloc, "realloc");
  find(found.free, "free");
  find(found.posix_memalign, "posix_memalign");
  find(found.aligned_alloc, "aligned_alloc");
  find(found.memalign, "memalign");
  find(found.valloc, "valloc");
  find(found.pvalloc, "pvalloc");
  find(found.mmap, "mmap");
  find(found.mremap, "mremap");
  find(found.munmap, "munmap");
  find(found.exit_at_once, "_exit");
  this_thread.has_just_allocated = false;
  has_found_allocator.store(true, std::memory_order_relaxed);
  return found;
}

void* find_late_operator(Operator which) {
  for (const char* name : {"libstdc++.so.6", "libc++.so.1"}) {
    if (void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD))
      return dlsym(library, kOperators[which.index].data());
  }
  return nullptr;
}

}  // namespace flamekit::preload
