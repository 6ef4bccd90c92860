// A frame of a stack that has just been walked.
#pragma once

#include "model/stack_table.h"

namespace flamekit::sampling {

struct WalkedFrame {
  FrameId location{};

  // Zero for a frame that is no machine code, such as an interpreter's.
  uint64_t address = 0;        // inside the instruction, which for a caller is its call
  uint64_t stack_pointer = 0;  // its locals lie between this and its caller's
};

}  // namespace flamekit::sampling
