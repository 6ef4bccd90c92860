#pragma once

#include <algorithm>
#include <span>

namespace flamekit {

// The first `count` items, or all if there are fewer.
template <class Items>
auto at_most(size_t count, Items& items) {
  return std::span(items).first(std::min(items.size(), count));
}

}  // namespace flamekit
