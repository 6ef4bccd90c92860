// Walks a thread's stack, from its registers to its first function.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string_view>

#include "symbols/unwind_rule.h"

namespace flamekit {

struct ThreadState {
  uint64_t program_counter = 0;
  std::array<uint64_t, kFrameAddress + 1> registers{};  // by their DWARF numbers

  std::string_view stack;  // a copy: little-endian, from the stack pointer up
  bool is_stack_cut = false;

  // Set if the thread's memory is still at hand, in which case there need be no copy at all. It
  // gives at least the word at an address beyond the copy, or nothing if that cannot be read. The
  // bytes need only last until the next call.
  std::function<std::string_view(uint64_t address)> read_memory;

  // The return addresses that the kernel found by following frame pointers, if it was asked to.
  std::span<const uint64_t> frame_pointer_chain;
};

struct CodeAtAddress {
  bool is_mapped = false;
  const UnwindRule* rule = nullptr;  // valid until the next lookup
};

enum class UnwindEnd : uint8_t {
  root,
  stack_cut,   // the callers lie beyond the copy
  not_copied,  // they lie where no copy reaches, such as on a fiber's stack
  chained,     // either holds, and the kernel's chain of frame pointers gave them
  lost,        // the last frame has no rule, and keeps no frame pointer
  too_deep,    // it has more frames than are worth the time
};

struct FramePointers {
  uint64_t stack;
  uint64_t frame;
};

class Unwinder {
 public:
  using CodeFinder = std::function<CodeAtAddress(uint64_t address)>;

  // Code without a rule is taken to keep a frame pointer. If it keeps none, that register leads to
  // a distant caller or to an old return address. This says whether the caller's code shows it.
  using GuessCheck = std::function<bool(uint64_t callee, uint64_t caller)>;

  explicit Unwinder(Architecture architecture);

  // Appends an address for each frame, leaf first. A caller's address is inside its call.
  // `pointers` gets one for each frame that the kernel's chain did not give.
  UnwindEnd unwind(const ThreadState& start, const CodeFinder& code_at,
                   std::vector<uint64_t>& addresses, std::vector<FramePointers>* pointers = nullptr,
                   const GuessCheck& is_false_caller = nullptr) const;

 private:
  Architecture architecture_;
  UnwindRule frame_pointer_rule_;
};

}  // namespace flamekit
