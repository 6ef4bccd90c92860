// Writes down the stack of the calling thread.
#pragma once

#include "preload/linux/channel.h"

namespace flamekit::preload {

// One for each thread. All zeros is one that has not been used.
class OwnStack {
 public:
  // Sets the message's `length` and `stack`. `steps` may be null.
  void write(const StepTable* steps, Message& message, char* room);

 private:
  bool walk(const StepTable& steps, StackTop frame, Message& message, char* room) const;
  void copy(const StackTop& top, Message& message, char* room);

  // What is known to be readable. Nothing else is touched, whatever the steps say.
  uint64_t low_;
  uint64_t high_;
};

}  // namespace flamekit::preload
