// Turns stacks over, so that leaves become roots. Every output's `--reverse` goes through here.
#pragma once

#include "model/stack_table.h"

namespace flamekit {

class StackReverser {
 public:
  explicit StackReverser(const StackTable& forward)
      : forward_(forward), known_(forward.size(), kNo<StackId>) {}

  // Replaces each of the forward table's stacks by its reverse, in the table that `finish` returns.
  void reverse(LargeVector<StackId>& stacks) {
    for (StackId& stack : stacks) {
      if (known_[stack] == kNo<StackId>) known_[stack] = reversed(stack);
      stack = known_[stack];
    }
  }

  StackTable finish() && { return std::move(reversed_); }

 private:
  StackId reversed(StackId stack) {
    StackId top = kEmptyStack;
    for (; stack != kEmptyStack; stack = forward_.parent(stack)) {
      top = reversed_.intern(top, forward_.frame(stack));
    }
    return top;
  }

  const StackTable& forward_;
  LargeIdVector<StackId, StackId> known_;
  StackTable reversed_;
};

}  // namespace flamekit
