// What changes from one sample's stack to the next.
#pragma once

#include "model/stack_table.h"

namespace flamekit {

// How many frames of `next` are not those of `before`. Each starts a span or a flame chart's box.
inline size_t count_new_frames(const StackTable& stacks, StackId before, StackId next) {
  size_t count = 0;
  // Ids fall toward the root, so stepping from the higher one finds the common ancestor.
  while (next != before) {
    count += next > before ? 1 : 0;
    StackId& higher = next > before ? next : before;
    higher = stacks.parent(higher);
  }
  return count;
}

}  // namespace flamekit
