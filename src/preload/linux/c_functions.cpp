// The malloc family, anonymous mappings and `_exit`, in place of libc's. Rust's default allocator
// calls these too.
#include <cerrno>
#include <cstdarg>

#include "preload/linux/next_allocator.h"
#include "preload/linux/watch.h"

namespace flamekit::preload {
namespace {

[[gnu::noinline]] void* allocate_watched(size_t size) {
  return watch_allocation(size, [&] { return next().malloc(size); });
}

[[gnu::noinline]] void release_watched(void* object) {
  watch_release(object, [&] { next().free(object); });
}

void* move_object(void* object, size_t size) {
  const int64_t began = object != nullptr && may_be_known(object) ? begin_moving(object) : 0;
  return watch_allocation(size, [&] {
    void* moved = next().realloc(object, size);
    if (began != 0) end_moving(object, began, moved != nullptr || size == 0);
    return moved;
  });
}

// One that cannot be touched only reserves addresses.
void* map(void* wanted, size_t size, int protection, int flags, int file, off_t offset) {
  void* start = next().mmap(wanted, size, protection, flags, file, offset);
  if (start == MAP_FAILED) return start;  // NOLINT(performance-no-int-to-ptr)
  if ((flags & MAP_ANONYMOUS) != 0 && protection != PROT_NONE) {
    tell_mapping(Event::map, start, size);
  } else if ((flags & MAP_FIXED) != 0) {
    tell_mapping(Event::unmap, start, size, now());
  }
  return start;
}

[[gnu::constructor]] void start() {
  next();
  start_watching();
}

[[gnu::destructor]] void stop() { this_process.link.tell_exit(); }

}  // namespace
}  // namespace flamekit::preload

using namespace flamekit::preload;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names
#pragma GCC visibility push(default)
extern "C" {

// No allocator's `malloc` calls another of these, so mostly nothing is left to do after it.
void* malloc(size_t size) noexcept {
  notice_loader();
  if (!has_found_allocator.load(std::memory_order_relaxed) || !this_thread.sampler.passes(size))
      [[unlikely]] {
    return allocate_watched(size);
  }
  this_thread.has_just_allocated = true;
  return found_allocator.malloc(size);
}

void* calloc(size_t count, size_t size) noexcept {
  return watch_allocation(count * size, [&] { return next().calloc(count, size); });
}

void* realloc(void* object, size_t size) noexcept { return move_object(object, size); }

void* reallocarray(void* object, size_t count, size_t size) noexcept {
  size_t bytes = 0;
  if (!__builtin_mul_overflow(count, size, &bytes)) return realloc(object, bytes);
  errno = ENOMEM;
  return nullptr;
}

int posix_memalign(void** object, size_t alignment, size_t size) noexcept {
  int error = 0;
  watch_allocation(size, [&] {
    error = next().posix_memalign(object, alignment, size);
    return error == 0 ? *object : nullptr;
  });
  return error;
}

void* aligned_alloc(size_t alignment, size_t size) noexcept {
  return watch_allocation(size, [&] { return next().aligned_alloc(alignment, size); });
}

void* memalign(size_t alignment, size_t size) noexcept {
  return watch_allocation(size, [&] { return next().memalign(alignment, size); });
}

void* valloc(size_t size) noexcept {
  return watch_allocation(size, [&] { return next().valloc(size); });
}

void* pvalloc(size_t size) noexcept {
  return watch_allocation(size, [&] { return next().pvalloc(size); });
}

void free(void* object) noexcept {
  notice_loader();
  if (!has_found_allocator.load(std::memory_order_relaxed) || may_be_known(object)) [[unlikely]] {
    return release_watched(object);
  }
  found_allocator.free(object);
}

void free_sized(void* object, size_t /*size*/) noexcept { free(object); }
void free_aligned_sized(void* object, size_t /*alignment*/, size_t /*size*/) noexcept {
  free(object);
}

void* mmap(void* wanted, size_t size, int protection, int flags, int file, off_t offset) noexcept {
  return map(wanted, size, protection, flags, file, offset);
}

void* mmap64(void* wanted, size_t size, int protection, int flags, int file,
             off64_t offset) noexcept {
  return map(wanted, size, protection, flags, file, offset);
}

void* mremap(void* start, size_t size, size_t new_size, int flags, ...) noexcept {
  va_list more;
  va_start(more, flags);
  void* wanted = (flags & MREMAP_FIXED) != 0 ? va_arg(more, void*) : nullptr;
  va_end(more);
  const int64_t began = now();
  void* moved = next().mremap(start, size, new_size, flags, wanted);
  if (moved != MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr)
    tell_mapping(Event::remap, start, size, began);
    tell_mapping(Event::map, moved, new_size);
  }
  return moved;
}

int munmap(void* start, size_t size) noexcept {
  const int64_t began = now();
  const int result = next().munmap(start, size);
  if (result == 0) tell_mapping(Event::unmap, start, size, began);
  return result;
}

// These run no destructors.
void _exit(int status) {
  stop();
  next().exit_at_once(status);
  __builtin_unreachable();
}

void _Exit(int status) noexcept { _exit(status); }

}  // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
