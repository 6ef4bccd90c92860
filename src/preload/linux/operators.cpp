// C++'s operators. Those of libstdc++ call malloc, but an allocator such as jemalloc has its own.
// An exception passes through here, so nothing may be left to undo while the next operator runs.
#include <new>

#include "preload/linux/next_allocator.h"
#include "preload/linux/watch.h"

namespace flamekit::preload {
namespace {

// A program without C++ may load some, whose operators are then out of our reach. Only when memory
// runs out does it take the real one, to call the handler or to throw.
template <class... More>
void* allocate_without_operator(Operator which, size_t size, size_t alignment, More... more) {
  void* object = alignment == 0 ? malloc(size) : memalign(alignment, size);
  if (object != nullptr) return object;
  const auto late = reinterpret_cast<void* (*)(size_t, More...)>(find_late_operator(which));
  if (late != nullptr) return late(size, more...);
  return (std::is_pointer_v<More> || ...) ? nullptr : (abort(), nullptr);
}

constexpr size_t alignment_in(std::align_val_t alignment) { return static_cast<size_t>(alignment); }
constexpr size_t alignment_in(const std::nothrow_t* /*tag*/) { return 0; }

// A reference is passed on as the pointer that it is.
template <class... More>
[[gnu::always_inline]] inline void* allocate(Operator which, size_t size, More... more) {
  const auto real = reinterpret_cast<void* (*)(size_t, More...)>(next().operators[which.index]);
  if (next().operators_call_malloc && real != nullptr) return real(size, more...);
  if (real == nullptr) [[unlikely]] {
    return allocate_without_operator(which, size, (alignment_in(more) + ... + 0), more...);
  }
  return watch_allocation(size, [&] { return real(size, more...); });
}

template <class... More>
[[gnu::always_inline]] inline void destroy(Operator which, void* object, More... more) {
  const auto real = reinterpret_cast<void (*)(void*, More...)>(next().operators[which.index]);
  if (next().operators_call_malloc && real != nullptr) return real(object, more...);
  if (real == nullptr) [[unlikely]] {
    return free(object);
  }
  watch_release(object, [&] { real(object, more...); });
}

}  // namespace
}  // namespace flamekit::preload

using flamekit::preload::allocate;
using flamekit::preload::destroy;
using std::align_val_t;
using std::nothrow_t;

void* operator new(size_t size) { return allocate("_Znwm", size); }
void* operator new[](size_t size) { return allocate("_Znam", size); }
void* operator new(size_t size, const nothrow_t& tag) noexcept {
  return allocate("_ZnwmRKSt9nothrow_t", size, &tag);
}
void* operator new[](size_t size, const nothrow_t& tag) noexcept {
  return allocate("_ZnamRKSt9nothrow_t", size, &tag);
}
void* operator new(size_t size, align_val_t alignment) {
  return allocate("_ZnwmSt11align_val_t", size, alignment);
}
void* operator new[](size_t size, align_val_t alignment) {
  return allocate("_ZnamSt11align_val_t", size, alignment);
}
void* operator new(size_t size, align_val_t alignment, const nothrow_t& tag) noexcept {
  return allocate("_ZnwmSt11align_val_tRKSt9nothrow_t", size, alignment, &tag);
}
void* operator new[](size_t size, align_val_t alignment, const nothrow_t& tag) noexcept {
  return allocate("_ZnamSt11align_val_tRKSt9nothrow_t", size, alignment, &tag);
}

void operator delete(void* object) noexcept { destroy("_ZdlPv", object); }
void operator delete[](void* object) noexcept { destroy("_ZdaPv", object); }
void operator delete(void* object, size_t size) noexcept { destroy("_ZdlPvm", object, size); }
void operator delete[](void* object, size_t size) noexcept { destroy("_ZdaPvm", object, size); }
void operator delete(void* object, const nothrow_t& tag) noexcept {
  destroy("_ZdlPvRKSt9nothrow_t", object, &tag);
}
void operator delete[](void* object, const nothrow_t& tag) noexcept {
  destroy("_ZdaPvRKSt9nothrow_t", object, &tag);
}
void operator delete(void* object, align_val_t alignment) noexcept {
  destroy("_ZdlPvSt11align_val_t", object, alignment);
}
void operator delete[](void* object, align_val_t alignment) noexcept {
  destroy("_ZdaPvSt11align_val_t", object, alignment);
}
void operator delete(void* object, size_t size, align_val_t alignment) noexcept {
  destroy("_ZdlPvmSt11align_val_t", object, size, alignment);
}
void operator delete[](void* object, size_t size, align_val_t alignment) noexcept {
  destroy("_ZdaPvmSt11align_val_t", object, size, alignment);
}
void operator delete(void* object, align_val_t alignment, const nothrow_t& tag) noexcept {
  destroy("_ZdlPvSt11align_val_tRKSt9nothrow_t", object, alignment, &tag);
}
void operator delete[](void* object, align_val_t alignment, const nothrow_t& tag) noexcept {
  destroy("_ZdaPvSt11align_val_tRKSt9nothrow_t", object, alignment, &tag);
}
