#include "preload/linux/own_stack.h"

#include <sys/uio.h>

#include <algorithm>
#include <cstring>

// The loader's name for the main thread's first frame.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void* __libc_stack_end;

namespace flamekit::preload {
namespace {

// Where the stack may be a fiber's, nothing says how far it reaches.
constexpr uint64_t kBytesOfUnknownStack = 64 * 1024;
constexpr uint64_t kMostStackBytes = Channel::kMostLength - sizeof(StackTop);

[[gnu::noinline]] StackTop top_here() {
  asm volatile("");  // or the call might be moved, as one without effects
  return top_of_caller();
}

}  // namespace

void OwnStack::write(const StepTable* steps, const StackTop& top, Message& message, char* room) {
  const bool is_known = top.stack_pointer >= low_ && top.stack_pointer < high_;
  if (steps == nullptr || !is_known || !walk(*steps, top, message, room)) copy(message, room);
}

bool OwnStack::walk(const StepTable& steps, StackTop frame, Message& message, char* room) const {
  for (uint32_t length = 0; length + sizeof frame.call <= Channel::kMostLength;) {
    const Step* step = steps.find(frame.call);
    if (step == nullptr) return false;
    std::memcpy(room + length, &frame.call, sizeof frame.call);
    length += sizeof frame.call;
    if (step->return_address == 0) {
      message.length = length;
      message.stack = StackForm::walked;
      return true;
    }
    const uint64_t base = step->is_from_frame_pointer ? frame.frame_pointer : frame.stack_pointer;
    const uint64_t end = base + static_cast<uint64_t>(step->frame_size);
    const uint64_t saved_bytes = std::max<uint64_t>(step->return_address, step->frame_pointer);
    if (end > high_ || end < frame.stack_pointer + saved_bytes) return false;
    frame = {call_before(word_at(end - step->return_address)), end,
             step->frame_pointer != 0 ? word_at(end - step->frame_pointer) : frame.frame_pointer};
  }
  return false;
}

[[gnu::noinline]] void OwnStack::copy(Message& message, char* room) {
  // This frame then holds the registers that its callers' rules may need.
  __builtin_unwind_init();
  const StackTop top = top_here();
  const uint64_t start = top.stack_pointer;
  // glibc puts a thread's own variables, such as this object, just past its stack.
  const uint64_t to_end = std::min(address_of(this) - start, address_of(__libc_stack_end) - start);
  const uint64_t usual_stack_bytes = 8 * kMostStackBytes;
  uint64_t bytes =
      to_end < usual_stack_bytes ? std::min(to_end, kMostStackBytes) : kBytesOfUnknownStack;

  std::memcpy(room, &top, sizeof top);
  if (start >= low_ && start + bytes <= high_) {
    std::memcpy(room + sizeof top, pointer_to(start), bytes);
  } else {
    // The kernel stops where we would crash.
    const iovec target{room + sizeof top, bytes};
    const iovec source{pointer_to(start), bytes};
    const long copied =
        syscall(SYS_process_vm_readv, syscall(SYS_gettid), &target, 1L, &source, 1L, 0L);
    bytes = static_cast<uint64_t>(std::max(copied, 0L));
    if (bytes == to_end) {
      low_ = start;
      high_ = start + bytes;
    }
  }
  message.length = static_cast<uint32_t>(sizeof top + bytes);
  message.stack = bytes == to_end ? StackForm::copied : StackForm::cut;
}

}  // namespace flamekit::preload
