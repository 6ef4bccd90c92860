#include "formats/shared/json/microseconds.h"

#include "base/text.h"

namespace flamekit {
namespace {

constexpr int kMicrosecondPlaces = 3;

// Nearly every time is plain digits with up to three decimals, and needs no 128-bit arithmetic.
Nanoseconds parse_plain_microseconds(std::string_view text) {
  constexpr size_t kMostWholeDigits = 16;  // with the decimals, they cannot overflow 64 bits
  uint64_t digits = 0;
  size_t at = 0;
  const auto take_digits = [&] {
    const size_t first = at;
    for (; at < text.size() && is_digit(text[at]); ++at) {
      digits = digits * 10 + static_cast<uint64_t>(text[at] - '0');
    }
    return at - first;
  };
  const size_t whole_digits = take_digits();
  size_t places = 0;
  if (at < text.size() && text[at] == '.') {
    ++at;
    places = take_digits();
  }
  const bool is_plain = at == text.size() && whole_digits > 0 && whole_digits <= kMostWholeDigits;
  if (!is_plain || places > kMicrosecondPlaces) return kNoTime;
  for (; places < kMicrosecondPlaces; ++places) digits *= 10;
  return digits <= INT64_MAX ? static_cast<Nanoseconds>(digits) : kNoTime;
}

}  // namespace

Nanoseconds parse_microseconds(std::string_view text) {
  if (const Nanoseconds time = parse_plain_microseconds(text); time != kNoTime) return time;
  const std::optional<Weight> time = Weight::parse(text, kMicrosecondPlaces);
  return time ? time->rounded().to_integer().value_or(kNoTime) : kNoTime;
}

std::string format_microseconds(Nanoseconds time) {
  constexpr uint64_t kPerMicrosecond = 1000;
  const uint64_t size = time < 0 ? -static_cast<uint64_t>(time) : static_cast<uint64_t>(time);
  std::string text = (time < 0 ? "-" : "") + std::to_string(size / kPerMicrosecond);
  uint64_t rest = size % kPerMicrosecond;
  if (rest != 0) text += '.';
  for (; rest != 0; rest = rest * 10 % kPerMicrosecond) text += static_cast<char>('0' + rest / 100);
  return text;
}

}  // namespace flamekit
