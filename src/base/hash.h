// Hash functions and the hash map that the project uses. Hashes are the same on every run.
#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace flamekit {

uint64_t hash_text(std::string_view text);

// The map indexes by the low bits, so every input bit has to reach them.
constexpr uint64_t mix_hash(uint64_t seed, uint64_t value) {
  uint64_t mixed = (seed ^ value) * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93;
  return mixed ^ (mixed >> 32);
}

// Hashes text, integers, ids, tuples of them, and structs that list their fields in `key()`.
struct Hash {
  using is_transparent = void;

  size_t operator()(std::string_view text) const { return hash_text(text); }

  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  size_t operator()(T value) const {
    return mix_hash(0, static_cast<uint64_t>(value));
  }

  template <class... Fields>
  size_t operator()(const std::tuple<Fields...>& fields) const {
    uint64_t hash = 0;
    std::apply([&](const auto&... field) { ((hash = mix_hash(hash, word(field))), ...); }, fields);
    return hash;
  }

  template <class T, class = decltype(&T::key)>
  size_t operator()(const T& value) const {
    return (*this)(value.key());
  }

 private:
  template <class T>
  static uint64_t word(const T& field) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      return hash_text(field);
    } else {
      return static_cast<uint64_t>(field);
    }
  }
};

// Iteration order is arbitrary, so output never depends on it.
template <class Key, class Value>
using HashMap = tsl::robin_map<Key, Value, Hash, std::equal_to<>>;

}  // namespace flamekit
