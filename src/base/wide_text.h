// Text, looked at a word or a vector at a time.
//
// A profile is millions of short pieces of text. For each of them, `memchr`, `memcmp` and a hash
// function all branch on its length, which no processor can predict. These mostly do not branch.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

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

// Finds every place of one byte in a text.
class BytePlaces {
 public:
  void find(std::string_view text, char byte);

  size_t size() const { return size_; }
  size_t operator[](size_t i) const { return places_[i]; }

 private:
  std::vector<size_t> places_;  // with room to spare
  size_t size_ = 0;
};

// A hash of a text's size and of a few of its words, for a cache that can afford collisions.
inline uint32_t sketch_of(std::string_view text) {
  constexpr uint64_t kSpreader = 0x9e37'79b9'7f4a'7c15;  // 2^64 over the golden ratio
  uint64_t sum = text.size();
  if (text.size() < 8) {
    for (const char c : text) sum = sum << 8 | static_cast<unsigned char>(c);
  } else {
    const size_t last = text.size() - 8;
    for (const size_t at : {size_t{0}, std::min<size_t>(8, last), std::min<size_t>(16, last),
                            last - last / 4, last}) {
      sum = std::rotl(sum * kSpreader, 29) ^ eight_bytes_at(text.data() + at);
    }
  }
  return static_cast<uint32_t>((sum ^ sum >> 32) * kSpreader >> 32);
}

inline bool is_same_text(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.size() < 8 || a.size() > 32) return a == b;
  const size_t last = a.size() - 8;
  uint64_t difference = 0;
  for (const size_t at : {size_t{0}, std::min<size_t>(8, last), std::min<size_t>(16, last), last}) {
    difference |= eight_bytes_at(a.data() + at) ^ eight_bytes_at(b.data() + at);
  }
  return difference == 0;
}

}  // namespace flamekit
