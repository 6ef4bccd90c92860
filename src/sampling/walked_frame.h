// A stack that has just been walked, before it is counted.
#pragma once

#include <vector>

#include "model/stack_table.h"
#include "symbols/unwinder.h"

namespace flamekit::sampling {

struct WalkedFrame {
  FrameId location{};

  // Zero for a frame that is no machine code, such as an interpreter's.
  uint64_t address = 0;        // inside the instruction, which for a caller is its call
  uint64_t stack_pointer = 0;  // its locals lie between this and its caller's
  uint64_t frame_pointer = 0;  // the register, whatever its code uses that for

  // A runtime knows that nothing is missing under it, wherever the native walk ended.
  bool is_root = false;
};

struct WalkedStack {
  std::vector<WalkedFrame> frames;  // leaf first
  UnwindEnd end = UnwindEnd::root;
  FrameId last_reached{};  // the walk's own last frame, whatever is done to the frames afterwards
};

}  // namespace flamekit::sampling
