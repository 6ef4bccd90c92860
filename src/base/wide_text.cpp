#include "base/wide_text.h"

namespace flamekit {

void BytePlaces::find(std::string_view text, char byte) {
  constexpr size_t kStride = 64;
  const auto wanted = static_cast<signed char>(byte);
  size_t count = 0;
  const auto add_places = [&](size_t start, uint64_t bits) {
    if (count + kStride + 4 > places_.size()) places_.resize(2 * count + 2 * kStride);
    size_t* const places = places_.data();
    // Storing four, found or not, is quicker than guessing wrongly how many there are.
    do {
      for (int i = 0; i < 4; ++i) {
        places[count] = start + static_cast<size_t>(std::countr_zero(bits | uint64_t{1} << 63));
        count += bits != 0 ? 1 : 0;
        bits &= bits - 1;
      }
    } while (bits != 0);
  };
  const auto bits_at = [&](const char* at) {
    uint64_t bits = 0;
    for (size_t i = 0; i < kStride; i += 16)
      bits |= uint64_t{bits_of(bytes_at(at + i) == wanted)} << i;
    return bits;
  };

  size_t start = 0;
  for (; start + kStride <= text.size(); start += kStride) add_places(start, bits_at(&text[start]));
  if (const size_t left = text.size() - start; left > 0 && start > 0) {
    add_places(start, bits_at(&text[text.size() - kStride]) >> (kStride - left));
  } else if (left > 0) {
    char padded[kStride] = {};
    text.copy(padded, left);
    add_places(0, bits_at(padded) & ((uint64_t{1} << left) - 1));
  }
  size_ = count;
}

}  // namespace flamekit
