// The few functions in which a change in the total arose.
#pragma once

#include "analysis/diff/comparison.h"

namespace flamekit {

struct Cause {
  const FunctionChange* function = nullptr;
  bool is_in_self = false;  // and not in what it calls
  double of_change = 0;     // its part, without that of the other causes

  const Change& change() const { return is_in_self ? function->self : function->total; }
};

// For a comparison of pairs, the largest first. One whose own change may be noise is
// a guess, and stands alone. There is none if the change is spread over many functions.
std::vector<Cause> causes_of(const Comparison& comparison);

}  // namespace flamekit
