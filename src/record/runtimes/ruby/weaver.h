// Weaves Ruby's frames into a native stack.
//
// Unlike Python, Ruby has frames for its methods in C, and those say all that the interpreter's
// native frames under them would. So these are kept only above the innermost method, where they are
// the work that it does. Other libraries' frames are kept wherever they are.
#pragma once

#include "record/runtimes/ruby/control_frames.h"

namespace flamekit::runtimes::ruby {

class Weaver {
 public:
  // The frames that start the `ruby` command are the same in every stack, and cannot be reached
  // from a fiber or from compiled code. Those of a program that Ruby is embedded in are worth
  // keeping.
  Weaver(sampling::Locations& locations, sampling::ImageId interpreter, bool is_embedded);

  // YJIT's code has no unwind rules and no frame pointer, so what was found beyond it is not to be
  // trusted. Returns whether that code was running.
  bool cut_at_compiled_code(std::vector<sampling::WalkedFrame>& frames) const;

  // All are leaf first. `loops` is from `Loops`, for the frames that start one. `is_whole`
  // says that `ruby`, which is not empty, reaches the thread's first frame.
  void weave(ProcessMemory& memory, std::span<const RubyFrame> ruby,
             std::span<const uint64_t> loops, bool is_whole,
             std::vector<sampling::WalkedFrame>& frames);

 private:
  using Native = std::span<const sampling::WalkedFrame>;

  bool is_in_interpreter(const sampling::WalkedFrame& frame) const {
    return locations_[frame.location].image == interpreter_;
  }
  void keep_callers(Native callers);

  sampling::Locations& locations_;
  sampling::ImageId interpreter_;
  bool is_embedded_;
  sampling::VeilId veil_;
  std::vector<sampling::WalkedFrame> woven_;  // root first
};

}  // namespace flamekit::runtimes::ruby
