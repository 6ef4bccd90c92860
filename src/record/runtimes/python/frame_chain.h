// Follows the frames of one of CPython's thread states, and finds the native frame that runs each.
//
// Every call of the evaluation loop links one of its local variables into that state: an
// activation up to 3.12, and since then an entry frame. Its address is the frames' host.
#pragma once

#include <functional>
#include <vector>

#include "record/runtimes/python/objects.h"

namespace flamekit::runtimes::python {

struct RawFrame {
  uint64_t code = 0;
  uint64_t instruction = 0;  // see Layout
  uint32_t copy_index = 0;
  uint64_t host = 0;  // see InterpretedFrame
};

class FrameChain {
 public:
  // Whether an address on the stack is in a frame of other code than the interpreter's.
  using IsForeign = std::function<bool(uint64_t host)>;

  explicit FrameChain(const Layout& layout);

  // The host of the running frame, or zero if there is none. The state may be any thread's.
  uint64_t innermost_host(ProcessMemory& memory, uint64_t state);

  // Appends the frames, leaf first, of a state whose thread is held still.
  void walk(ProcessMemory& memory, uint64_t state, const IsForeign& is_foreign,
            std::vector<RawFrame>& frames);

 private:
  // Both are of the frame that was read last.
  bool read_frame(ProcessMemory& memory, uint64_t address);
  bool is_entry() const;

  uint64_t running_frame(ProcessMemory& memory, uint64_t state) const;
  void list_activations(ProcessMemory& memory, uint64_t state);
  bool follow(ProcessMemory& memory, uint64_t frame, uint64_t end, std::vector<RawFrame>& frames);
  void walk_one_frame_each(ProcessMemory& memory, uint64_t state, const IsForeign& is_foreign,
                           std::vector<RawFrame>& frames);
  void walk_activations(ProcessMemory& memory, uint64_t state, std::vector<RawFrame>& frames);

  const Layout& layout_;
  uint32_t last_field_;
  Fields fields_;
  std::vector<uint64_t> activations_;  // innermost first
};

}  // namespace flamekit::runtimes::python
