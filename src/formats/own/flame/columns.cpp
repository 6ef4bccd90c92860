#include "formats/own/flame/columns.h"

#include <utility>

#include "formats/own/flame/layout.h"

namespace flamekit::flame {
namespace {

__extension__ using Unsigned128 = unsigned __int128;

enum class Coding : uint8_t { plain, differences };

constexpr const char* kOutOfRange = "a number or an index is out of range";

Unsigned128 zigzag(Int128 value) {
  return (static_cast<Unsigned128>(value) << 1) ^ static_cast<Unsigned128>(value >> 127);
}

size_t varint_size(Int128 value) {
  size_t size = 1;
  for (Unsigned128 rest = zigzag(value); rest >= 0x80; rest >>= 7) ++size;
  return size;
}

}  // namespace

ColumnWriter::ColumnWriter(size_t first, size_t last) : first_(first), last_(last) {
  number(last - first);
}

void ColumnWriter::number(Int128 value) {
  Unsigned128 rest = zigzag(value);
  for (; rest >= 0x80; rest >>= 7) bytes_ += static_cast<char>(rest | 0x80);
  bytes_ += static_cast<char>(rest);
}

int ColumnWriter::places_of(Weight weight) {
  int places = Weight::kPlaces;
  for (Int128 digits = weight.digits(places); places > 0 && digits % 10 == 0; digits /= 10)
    --places;
  return places;
}

void ColumnWriter::write_values() {
  size_t plain_size = 0;
  size_t differences_size = 0;
  Int128 previous = 0;
  for (const Int128 value : values_) {
    plain_size += varint_size(value);
    differences_size += varint_size(value - std::exchange(previous, value));
  }
  // Plain values repeat more, and so compress better, unless they are clearly longer.
  const bool has_differences = differences_size * 4 < plain_size * 3;
  number(static_cast<Int128>(has_differences ? Coding::differences : Coding::plain));
  previous = 0;
  for (const Int128 value : values_) {
    number(has_differences ? value - std::exchange(previous, value) : value);
  }
}

ColumnReader::ColumnReader(ByteReader bytes) : bytes_(bytes) {
  // Every row takes a byte at least, so memory follows the bytes that are there.
  rows_ = static_cast<size_t>(number(0, std::min(kMostSectionRows, bytes_.size())));
}

Int128 ColumnReader::next() {
  Unsigned128 value = 0;
  for (int shift = 0; shift < 128; shift += 7) {
    const auto byte = bytes_.read<uint8_t>();
    value |= Unsigned128{byte & 0x7fU} << shift;
    if (byte < 0x80) return static_cast<Int128>(value >> 1) ^ -static_cast<Int128>(value & 1);
  }
  fail("a number is too long");
}

Int128 ColumnReader::number(Int128 least, Int128 most) {
  const Int128 value = next();
  if (value < least || value > most) fail(kOutOfRange);
  return value;
}

std::vector<Int128> ColumnReader::numbers(Int128 least, Int128 most) {
  const auto coding = static_cast<Coding>(number(0, static_cast<Int128>(Coding::differences)));
  std::vector<Int128> values(rows_);
  Int128 base = 0;
  for (Int128& value : values) {
    if (__builtin_add_overflow(base, next(), &value) || value < least || value > most) {
      fail(kOutOfRange);
    }
    if (coding == Coding::differences) base = value;
  }
  return values;
}

std::vector<std::string_view> ColumnReader::texts() {
  std::vector<std::string_view> texts;
  for (const uint32_t size : numbers<uint32_t>()) texts.push_back(bytes_.bytes(size));
  return texts;
}

std::vector<Weight> ColumnReader::weights() {
  const auto places = static_cast<int>(number(0, Weight::kPlaces));
  const Int128 most = Weight::limit().digits(places);
  std::vector<Weight> weights;
  weights.reserve(rows_);
  for (const Int128 digits : numbers(-most, most)) {
    weights.push_back(*Weight::from_digits(digits, places));
  }
  return weights;
}

}  // namespace flamekit::flame
