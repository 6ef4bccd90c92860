// Turns stacks of addresses into stacks of frames. An address stands for its function and for each
// call that was inlined there, and is named once, however many stacks it is in.
#pragma once

#include "formats/shared/frames/frame_namer.h"
#include "model/stack_mapper.h"
#include "symbols/source_frame.h"

namespace flamekit {

// `place` has all but the names, files and lines. The result is root first, and never empty.
std::vector<FrameId> frames_of_address(FrameNamer& namer, FrameInfo place,
                                       const SourceFrames& sources);

class StackExpander {
 public:
  // `expansions` has the target's frames for each frame of `source`.
  StackExpander(ProfileBuilder& target, const StackTable& source,
                const IdVector<FrameId, std::vector<FrameId>>& expansions)
      : target_(target), mapper_(source), expansions_(expansions) {}

  StackId expand(StackId source_stack) {
    return mapper_.map(source_stack, [this](StackId stack, FrameId address) {
      for (const FrameId frame : expansions_[address]) stack = target_.stack(stack, frame);
      return stack;
    });
  }

 private:
  ProfileBuilder& target_;
  StackMapper mapper_;
  const IdVector<FrameId, std::vector<FrameId>>& expansions_;
};

}  // namespace flamekit
