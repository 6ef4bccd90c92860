// A set of an enum's values, which run from zero up to `Last`.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace flamekit {

template <class Flag, Flag Last>
class FlagSet {
 public:
  constexpr FlagSet() = default;
  constexpr FlagSet(std::initializer_list<Flag> flags) {
    for (const Flag flag : flags) add(flag);
  }

  static constexpr FlagSet from_bits(uint32_t bits) {
    FlagSet set;
    set.bits_ = bits & (bit(Last) * 2 - 1);
    return set;
  }
  static constexpr FlagSet all() { return from_bits(UINT32_MAX); }

  constexpr uint32_t bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr bool has(Flag flag) const { return (bits_ & bit(flag)) != 0; }
  constexpr void add(Flag flag) { bits_ |= bit(flag); }

  friend constexpr FlagSet operator+(FlagSet a, FlagSet b) { return from_bits(a.bits_ | b.bits_); }
  friend constexpr FlagSet operator-(FlagSet a, FlagSet b) { return from_bits(a.bits_ & ~b.bits_); }

 private:
  static constexpr uint32_t bit(Flag flag) { return 1U << static_cast<unsigned>(flag); }

  uint32_t bits_ = 0;
};

}  // namespace flamekit
