// Replaces each frame by one or more others, as when an address turns out to hold inlined calls.
#pragma once

#include <functional>

#include "model/builder.h"
#include "model/stack_mapper.h"

namespace flamekit {

// For each frame of a source, the target's frames that take its place, root first.
using FrameExpansions = IdVector<FrameId, std::vector<FrameId>>;

class StackExpander {
 public:
  StackExpander(ProfileBuilder& target, const StackTable& source, const FrameExpansions& expansions)
      : target_(target), mapper_(source), expansions_(expansions) {}

  StackId expand(StackId source_stack) {
    return mapper_.map(source_stack, [this](StackId stack, FrameId source_frame) {
      for (const FrameId frame : expansions_[source_frame]) stack = target_.stack(stack, frame);
      return stack;
    });
  }

 private:
  ProfileBuilder& target_;
  StackMapper mapper_;
  const FrameExpansions& expansions_;
};

// Adds to `target` the frames that take the place of one of the source's, and returns them.
using FrameExpander = std::function<std::vector<FrameId>(FrameId frame, ProfileBuilder& target)>;

Profile expand_frames(const Profile& source, Needs needs, const FrameExpander& expand);

}  // namespace flamekit
