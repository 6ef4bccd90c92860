// The one definition of a percentile, for tables and for SQL alike.
#pragma once

#include <algorithm>
#include <span>

namespace flamekit {

// Linear between the two nearest values, as SQLite, Perfetto and NumPy have it. `percent` runs from
// 0 to 100. The values must not be empty, and are left in another order.
template <class Number>
double percentile(std::span<Number> values, double percent) {
  const double place = percent * static_cast<double>(values.size() - 1) / 100;
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(place);
  std::ranges::nth_element(values, below);
  const auto low = static_cast<double>(*below);
  const double past = place - static_cast<double>(below - values.begin());
  if (past == 0) return low;
  return low + past * (static_cast<double>(*std::min_element(below + 1, values.end())) - low);
}

}  // namespace flamekit
