// What a profile can hold besides stacks and weights. A profile knows which of these its input had,
// and a writer which of them it can carry; the difference is what a conversion loses.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/flag_set.h"

namespace flamekit {

// `.flame` files store these numbers.
enum class Detail : uint8_t {
  times,
  threads,
  tags,
  counters,
  lifetimes,
  modules,
  files,  // of functions, with their first lines
  lines,  // of frames
  addresses,
  frame_kinds,
  fractions,
  negative_weights,
  flows,
};

using Details = FlagSet<Detail, Detail::flows>;

// As a user would call them.
std::vector<std::string_view> names_of_details(Details details);

}  // namespace flamekit
