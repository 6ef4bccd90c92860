// A process's way to flamekit. It holds no descriptor, which the program might close or inherit.
#pragma once

#include "preload/linux/channel.h"

namespace flamekit::preload {

// One thread at a time may use it. All zeros is a link that has not been tried.
class Link {
 public:
  // Tries once. False if there is no recording, or none any more.
  bool open(const Settings& settings);

  // Any thread may call this at any time, also in a signal handler.
  void tell_exit() const;

  // Room for what follows the next message. It waits while the ring is full, as a lost release
  // would pass for a leak. Null once flamekit has gone.
  char* reserve();
  void send(const Message& message);

  // Lists what the process has mapped. `allocator` is the address of the real `malloc`.
  void send_code(uint64_t allocator);

  // Null while they may be those of code that has been unloaded.
  const StepTable* steps() const {
    const bool are_fresh = channel_->listings.load(std::memory_order_acquire) == listings_;
    return are_fresh ? &channel_->steps : nullptr;
  }

 private:
  bool await_room();

  const Settings* settings_ = nullptr;
  Channel* channel_ = nullptr;
  std::atomic<Channel*> channel_for_exit_ = nullptr;
  uint64_t written_ = 0;
  uint64_t room_ends_ = 0;
  uint32_t listings_ = 0;
};

}  // namespace flamekit::preload
