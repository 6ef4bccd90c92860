// Where a 64-bit CRuby keeps what flamekit reads, from its vm_core.h, method.h and
// internal/class.h.
//
// The sizes of locks and of jump buffers depend on the C library and on how Ruby was configured, so
// what lies behind one is found in the running process.
#pragma once

#include <cstdint>
#include <string_view>

#include "record/process_memory.h"

namespace flamekit::runtimes::ruby {

inline constexpr uint64_t kWord = 8;

// Zero if it cannot be read, which no caller takes for a pointer.
inline uint64_t word_at(ProcessMemory& memory, uint64_t address) {
  return address < ProcessMemory::kPageBytes ? 0 : memory.word(address);
}

// These are the same in every known version.
inline constexpr uint64_t kVmRactors = 8;  // rb_vm_t
inline constexpr uint64_t kVmMainRactor = 32;
inline constexpr uint64_t kVmMainThread = 40;
inline constexpr uint64_t kThreadRactor = 24;  // rb_thread_t, which starts with its list's node
inline constexpr uint64_t kThreadVm = 32;
inline constexpr uint64_t kSymbolsById = 16;  // rb_symbols_t

// The start of an rb_execution_context_t. Each thread and each fiber has one.
struct ExecutionContext {
  uint64_t stack;  // values grow up from here, and control frames down from the end
  uint64_t stack_words;
  uint64_t control_frame;
  uint64_t tag;
  uint64_t interrupts;
  uint64_t fiber;
  uint64_t thread;
};

// The buffers of `setjmp`: Ruby's own, which may be the compiler's, and the C library's.
struct JumpBuffers {
  uint64_t own_bytes = 0;
  uint64_t own_target = 0;  // the offset of the address to jump to
  uint64_t library_bytes = 0;
};

// Where a class keeps its name, and a singleton class its object.
enum class ClassFields : uint8_t { in_table, by_shape, in_members };

struct Layout {
  std::string_view series;
  uint64_t nil = 4;
  uint64_t singleton_flag = 1 << 12;
  ClassFields class_fields = ClassFields::in_members;
  bool has_fixed_slots = false;  // so short strings and arrays have their lengths in a few flags

  uint64_t thread_native = 40;  // tells the native threads that run Ruby's apart
  uint64_t thread_context = 48;
  uint64_t context_machine_stack = 152;
  uint64_t fiber_resumer = 280;  // less one of each of the `JumpBuffers`
  uint64_t control_frame_bytes = 56;
  uint64_t body_lines = 112;  // insns_info
  bool has_boxed_first_line = false;
};

// Null for a version such as "4.0.1" whose layout is not known.
const Layout* layout_of(std::string_view version);

}  // namespace flamekit::runtimes::ruby
