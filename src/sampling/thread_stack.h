// The stack of one thread at one moment, as a sampler has it. This is all that the engine asks of a
// sampler, whether that reads perf's records or stops the thread itself.
//
// A sampler fills in what it can get. For the user frames, the engine takes the first that there is
// of `state`, `open_calls` and `chain`. The views need only last until `Session::locate` returns.
#pragma once

#include <optional>
#include <span>

#include "symbols/unwinder.h"

namespace flamekit::sampling {

// Whose code a frame is, if it is not the process's own.
enum class SystemCode : uint8_t { kernel, hypervisor, guest_kernel, guest_user };

struct SystemFrame {
  SystemCode owner = SystemCode::kernel;
  uint64_t address = 0;
};

struct ThreadStack {
  std::span<const SystemFrame> system_frames;  // leaf first; the user frames called them

  // Registers and memory to unwind from.
  const ThreadState* state = nullptr;

  // The addresses of the calls that are open, innermost first, as the CPU recorded them.
  std::span<const uint64_t> open_calls;

  // The program counter, and then the return addresses that frame pointers led to.
  std::span<const uint64_t> chain;

  // The rest only serve to tell the user why stacks are short.
  bool has_callers = true;         // false if the sampler takes nothing but the leaf
  bool has_foreign_state = false;  // of a 32-bit program, or of an unknown processor

  // If `chain` comes from frame pointers: the depth, counting `system_frames`, at which it is cut.
  std::optional<size_t> most_chain_frames;
};

}  // namespace flamekit::sampling
