// Writes down the stack of the calling thread.
#pragma once

#include "preload/linux/channel.h"
#include "preload/linux/system_calls.h"

namespace flamekit::preload {

inline uint64_t word_at(uint64_t address) { return *pointer_to<const uint64_t>(address); }

inline uint64_t call_before(uint64_t return_address) {
#ifdef __aarch64__
  // XPACLRI takes pointer authentication's signature off. Older processors take it for a NOP.
  asm("mov x30, %0; hint #7; mov %0, x30" : "+r"(return_address) : : "x30");
#endif
  return return_address - 1;
}

// That of whoever called the function into which this is inlined.
[[gnu::always_inline]] inline StackTop top_of_caller() {
  return {call_before(address_of(__builtin_return_address(0))), address_of(__builtin_dwarf_cfa()),
          word_at(address_of(__builtin_frame_address(0)))};
}

// One for each thread. All zeros is one that has not been used.
class OwnStack {
 public:
  // Sets the message's `length` and `stack`. `steps` may be null. A walk starts at `top`, and a
  // copy further in.
  void write(const StepTable* steps, const StackTop& top, Message& message, char* room);

 private:
  bool walk(const StepTable& steps, StackTop frame, Message& message, char* room) const;
  void copy(Message& message, char* room);

  // What is known to be readable. Nothing else is touched, whatever the steps say.
  uint64_t low_;
  uint64_t high_;
};

}  // namespace flamekit::preload
