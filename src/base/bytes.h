// Numbers and runs of bytes in binary formats. No read passes the end: it throws Damage instead.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "base/damage.h"

namespace flamekit {

template <class Number>
Number with_bytes_reversed(Number number) {
  auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  std::reverse(bytes.begin(), bytes.end());
  return std::bit_cast<Number>(bytes);
}

class ByteReader {
 public:
  // `offset` is where `bytes` start in their file.
  explicit ByteReader(std::string_view bytes, uint64_t offset = 0,
                      std::endian order = std::endian::little)
      : rest_(bytes), end_offset_(offset + bytes.size()), order_(order) {}

  uint64_t offset() const { return end_offset_ - rest_.size(); }
  std::string_view rest() const { return rest_; }
  size_t size() const { return rest_.size(); }
  bool empty() const { return rest_.empty(); }

  std::string_view bytes(uint64_t count) {
    if (count > rest_.size()) run_out();
    const std::string_view taken(rest_.data(), count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number read() {
    Number number;
    std::memcpy(&number, bytes(sizeof number).data(), sizeof number);
    return order_ == std::endian::native ? number : with_bytes_reversed(number);
  }

  template <class Number>
  void read_all(std::span<Number> numbers) {
    const std::string_view taken = bytes(numbers.size_bytes());
    std::ranges::copy(taken, reinterpret_cast<char*>(numbers.data()));
    if (order_ == std::endian::native) return;
    for (Number& number : numbers) number = with_bytes_reversed(number);
  }

  // Takes the zero byte too.
  std::string_view zero_terminated() {
    const std::string_view text = bytes(rest_.find('\0'));
    bytes(1);
    return text;
  }

  // The next bytes as a record. To run out of them is a fault in it, not the end of the file.
  ByteReader record(uint64_t size) {
    const uint64_t start = offset();
    ByteReader inner(bytes(size), start, order_);
    inner.is_record_ = true;
    return inner;
  }

  // The same reader over a copy of what is left.
  ByteReader moved_to(std::string_view copy) const {
    ByteReader moved = *this;
    moved.rest_ = copy;
    return moved;
  }

  [[noreturn]] void fail(const std::string& cause) const { throw Damage(offset(), cause); }

 private:
  [[noreturn]] void run_out() const {
    if (is_record_) fail("a record is too short for its fields");
    throw Damage::cut_off(offset());
  }

  std::string_view rest_;
  uint64_t end_offset_;
  std::endian order_;
  bool is_record_ = false;
};

template <class Number>
void append_little_endian(std::string& bytes, Number number) {
  if constexpr (std::endian::native == std::endian::big) number = with_bytes_reversed(number);
  bytes.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
}

}  // namespace flamekit
