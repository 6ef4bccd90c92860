// Exact amounts of a metric.
#pragma once

#include <compare>
#include <type_traits>

#include "flamekit/profile.h"

#pragma GCC visibility push(default)

namespace flamekit::api {

// A signed decimal with twelve places, of at most 10^25. Sums never round, and one that would pass
// that limit is an Error. The weights of one profile cannot.
class Profile::Weight {
 public:
  Weight() = default;

  // There is no way in from a double, which may already have lost digits.
  template <class Integer>
    requires(std::is_integral_v<Integer> && sizeof(Integer) <= sizeof(int64_t))
  Weight(Integer whole) : Weight(static_cast<uint64_t>(whole), std::is_signed_v<Integer>) {}

  // Such as "-12", "0.75" or "1.5e6". Further places are rounded.
  static Weight parse(std::string_view text);

  // Plain decimal digits, which `parse` reads back.
  std::string to_string() const;

  // Nothing if it has a fraction, or does not fit.
  std::optional<int64_t> to_integer() const;

  double to_double() const;

  Weight& operator+=(Weight other);
  Weight& operator-=(Weight other);
  Weight operator-() const { return Weight() -= *this; }
  friend Weight operator+(Weight a, Weight b) { return a += b; }
  friend Weight operator-(Weight a, Weight b) { return a -= b; }
  friend std::strong_ordering operator<=>(const Weight&, const Weight&) = default;

 private:
  Weight(uint64_t bits, bool is_signed);

  // The halves of a count of trillionths.
  int64_t high_ = 0;
  uint64_t low_ = 0;
};

struct Profile::Cost {
  std::string name;  // of a function
  Weight self;
  Weight total;  // with all that it calls; recursion counts once
};

}  // namespace flamekit::api

#pragma GCC visibility pop
