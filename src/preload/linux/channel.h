// What a program with the preloaded library and flamekit share. Each process makes one `Channel`,
// and sends it to flamekit's socket. As the memory is shared, what is written there survives a
// crash.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace flamekit::preload {

// Its value is a `Settings`, in which every field is text.
inline constexpr char kSettingsVariable[] = "FLAMEKIT_HEAP";

struct Settings {
  static constexpr char kExact = 'e';
  static constexpr char kSampled = 's';

  char mode;
  char socket[24];  // an abstract name, which any user can see
  char secret[16];  // so a process sends this along
};

enum class Event : uint8_t {
  allocate,
  release,  // of the object that was at the address at `time`, which may be a little while ago
  map,
  unmap,  // likewise
  remap,  // likewise, and the thread's next `map` counts only if this unmaps one that did
  name,   // the thread's follows

  // A piece of /proc/self/maps follows. An empty piece ends it, whose `size` is the address of the
  // real `malloc`. Its `address` is the last process that could read that file: this or a parent.
  code,
};

// How the stack follows an `allocate` or a `map`.
enum class StackForm : uint8_t {
  walked,  // an address inside each call, leaf first
  copied,  // `StackTop`, and then the bytes
  cut,     // the same, but not all of them
};

inline constexpr int32_t kMainThread = 0;  // its id may differ between pid namespaces

struct Message {
  uint32_t length = 0;  // of what follows
  int32_t thread = kMainThread;
  int64_t time = 0;  // on the monotonic clock
  uint64_t address = 0;
  uint64_t size = 0;
  uint32_t interval = 0;  // the mean number of bytes between samples, or zero if all are taken
  Event event = Event::allocate;
  StackForm stack = StackForm::walked;
};

struct StackTop {
  uint64_t call;
  uint64_t stack_pointer;
  uint64_t frame_pointer;
};

// How to get to the caller of nearly any compiled function. The library reads no unwind tables: it
// copies a stack that it cannot walk, and flamekit, having unwound that, gives it the rules.
struct Step {
  int32_t frame_size = 0;  // from its base to the stack pointer before the call

  // Where each is saved, in bytes under that stack pointer. A thread's first function has neither.
  uint8_t return_address = 0;
  bool is_from_frame_pointer = false;
  uint16_t frame_pointer = 0;
};

// flamekit adds to it while the library reads, so no slot changes once it has an address.
class StepTable {
 public:
  static constexpr size_t kSlots = size_t{1} << 16;

  const Step* find(uint64_t call) const {
    for (size_t slot = home_of(call);; slot = (slot + 1) % kSlots) {
      const uint64_t held = slots_[slot].call.load(std::memory_order_acquire);
      if (held == call) return &slots_[slot].step;
      if (held == 0) return nullptr;
    }
  }

  // For a call that it lacks. The caller keeps a quarter of the slots empty.
  void add(uint64_t call, Step step) {
    // The limit is for a table that the program has scribbled on.
    for (size_t probe = 0; probe < kSlots; ++probe) {
      Slot& slot = slots_[(home_of(call) + probe) % kSlots];
      if (slot.call.load(std::memory_order_relaxed) != 0) continue;
      slot.step = step;
      return slot.call.store(call, std::memory_order_release);
    }
  }

  void clear() {
    for (Slot& slot : slots_) slot.call.store(0, std::memory_order_relaxed);
  }

 private:
  struct Slot {
    std::atomic<uint64_t> call;
    Step step;
  };

  static size_t home_of(uint64_t call) { return call * 0x9e37'79b9'7f4a'7c15 >> 48; }

  Slot slots_[kSlots];
};

// It starts as zeros. Positions in the ring only grow.
struct Channel {
  static constexpr size_t kRingBytes = size_t{8} << 20;
  static constexpr size_t kMostMessageBytes = size_t{1} << 20;
  static constexpr size_t kMostLength = kMostMessageBytes - sizeof(Message);

  char* at(uint64_t position) { return ring + position % kRingBytes; }

  // A message is never split. It hangs over the ring's end, and the next starts at the beginning.
  static uint64_t after(uint64_t position, uint32_t length) {
    const uint64_t end = position + sizeof(Message) + (uint64_t{length} + 7) / 8 * 8;
    return end / kRingBytes == position / kRingBytes ? end : end / kRingBytes * kRingBytes;
  }

  // flamekit may read a channel long after its process has ended, and the kernel keeps no time.
  int64_t start_time;
  std::atomic<int64_t> exit_time;  // zero after a fatal signal or an exec

  alignas(64) std::atomic<uint64_t> written;
  alignas(64) std::atomic<uint64_t> read;

  // How many listings of code flamekit has seen. The steps hold only while that is all of them.
  alignas(64) std::atomic<uint32_t> listings;
  StepTable steps;

  alignas(64) char ring[kRingBytes + kMostMessageBytes];
};

}  // namespace flamekit::preload
