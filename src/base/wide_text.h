// Text, looked at a word or a vector at a time.
//
// A profile is millions of short pieces of text. For each of them, `memchr`, `memcmp` and a hash
// function all branch on its length, which no processor can predict. These mostly do not branch.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace flamekit {

static_assert(std::endian::native == std::endian::little);

inline uint64_t eight_bytes_at(const char* at) {
  uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word;
}

// Sixteen bytes, which every x86-64 and arm64 processor compares at once.
using Bytes16 = signed char __attribute__((vector_size(16)));

inline Bytes16 bytes_at(const char* at) {
  Bytes16 bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

// One bit for each byte for which a comparison of vectors has come out true, the first lowest.
template <class Comparison>
uint32_t bits_of(Comparison holds) {
#ifdef __SSE2__
  return static_cast<uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(holds)));
#else
  struct Halves {
    uint64_t low, high;
  };
  const auto gather = [](uint64_t half) {
    return static_cast<uint32_t>((half & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101 >> 56);
  };
  const auto [low, high] = std::bit_cast<Halves>(holds);
  return gather(low) | gather(high) << 8;
#endif
}

// Calls `visit` with each place of `byte` in `text`, in order.
template <class Visit>
[[gnu::always_inline]] inline void for_each_place(std::string_view text, char byte, Visit visit) {
  constexpr size_t kStride = 64;
  char padded[kStride];  // NOLINT(*-member-init): filled before it is used
  for (size_t start = 0; start < text.size(); start += kStride) {
    const char* at = text.data() + start;
    size_t seen = 0;  // the last stride ends with the text, and so overlaps the one before
    if (const size_t left = text.size() - start; left < kStride) {
      seen = kStride - left;
      if (start == 0) text.copy(std::fill_n(padded, seen, '\0'), left);
      at = start == 0 ? padded : at - seen;
    }
    uint64_t bits = 0;
    for (size_t i = 0; i < kStride; i += 16) {
      bits |= uint64_t{bits_of(bytes_at(at + i) == static_cast<signed char>(byte))} << i;
    }
    for (bits >>= seen; bits != 0; bits &= bits - 1) {
      visit(start + static_cast<size_t>(std::countr_zero(bits)));
    }
  }
}

// Words from the start and the end of a text of 8 bytes or more. Up to 32, they hold all of it.
inline std::array<uint64_t, 4> outer_words_of(std::string_view text) {
  const size_t last = text.size() - 8;
  const auto word = [&](size_t at) { return eight_bytes_at(text.data() + std::min(at, last)); };
  return {word(0), word(8), word(16), word(last)};
}

// A hash of a text's size and outer words, for a cache that can afford collisions.
inline uint32_t sketch_of(std::string_view text) {
  constexpr uint64_t kSpreader = 0x9e37'79b9'7f4a'7c15;  // 2^64 over the golden ratio
  uint64_t sum = text.size();
  if (text.size() < 8) {
    for (const char c : text) sum = sum << 8 | static_cast<unsigned char>(c);
  } else {
    const auto [a, b, c, d] = outer_words_of(text);
    sum += a + std::rotl(b, 13) + std::rotl(c, 27) + std::rotl(d, 43);
  }
  return static_cast<uint32_t>((sum ^ sum >> 32) * kSpreader >> 32);
}

inline bool is_same_text(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.size() < 8 || a.size() > 32) return a == b;
  const std::array ours = outer_words_of(a);
  const std::array theirs = outer_words_of({b.data(), a.size()});
  uint64_t difference = 0;
  for (size_t i = 0; i < ours.size(); ++i) difference |= ours[i] ^ theirs[i];
  return difference == 0;
}

}  // namespace flamekit
