// How text profiles spell a place in code: `0x4011f0`, `file.c:12`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/text.h"

namespace flamekit {

// x86-64 and arm64 keep the kernel at the top of the address space.
inline constexpr uint64_t kLowestKernelAddress = 0xffff'0000'0000'0000;

// `0x` and hexadecimal digits, however many.
inline bool is_address(std::string_view text) {
  return take_prefix(text, "0x") && consists_of(text, is_hex);
}

// Fails unless `text` is an address that fits.
inline std::optional<uint64_t> parse_address(std::string_view text) {
  return take_prefix(text, "0x") ? parse_integer<uint64_t>(text, 16) : std::nullopt;
}

// Takes the `:12` that ends `text`.
inline std::optional<uint32_t> take_line_number(std::string_view& text) {
  const size_t colon = text.rfind(':');
  if (colon == kNotFound) return std::nullopt;
  const auto number = parse_integer<uint32_t>(text.substr(colon + 1));
  if (number) text = text.substr(0, colon);
  return number;
}

}  // namespace flamekit
