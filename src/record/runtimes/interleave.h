// Weaves an interpreter's frames into the native stack of its thread.
//
// An interpreter runs one or more functions in each call of its evaluation loop. They take the
// place of that call's native frame, which is found by an address inside it. That needs no symbol,
// so it holds in a stripped binary, and in the parts of the loop that a compiler has split off.
#pragma once

#include "record/process_memory.h"
#include "sampling/session.h"

namespace flamekit::runtimes {

struct InterpretedFrame {
  FrameId location{};

  // Any address on the native stack within the frame that runs this one, such as that frame's
  // stack pointer. Zero if that is the same native frame as for its caller.
  uint64_t host = 0;
};

// The frame whose locals hold the address, or the end. The last frame has no known extent.
std::span<const sampling::WalkedFrame>::iterator find_host(
    std::span<const sampling::WalkedFrame> native, uint64_t address);

class Interleaver {
 public:
  // `interpreter` is a mapping of its code. There, functions for which `is_plumbing` holds are left
  // out, inlined or not, and so are callers without a name. It is asked only when the profile is
  // written.
  Interleaver(sampling::Session& session, const sampling::MapRecord& interpreter,
              sampling::HidesFunction* is_plumbing);

  bool is_in_interpreter(const sampling::WalkedFrame& frame) const;

  // Both are leaf first. Frames whose host the unwinder has not reached go under the native ones.
  void weave(ProcessMemory& memory, std::span<const InterpretedFrame> interpreted,
             std::vector<sampling::WalkedFrame>& frames);

 private:
  void keep_native(std::span<const sampling::WalkedFrame> native);
  void keep_interpreted(std::span<const InterpretedFrame> interpreted);

  sampling::Locations& locations_;
  sampling::ImageId image_;
  sampling::VeilId leaf_veil_;
  sampling::VeilId caller_veil_;
  std::vector<sampling::WalkedFrame> woven_;
};

}  // namespace flamekit::runtimes
