#include "formats/interchange/parquet/encodings.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include "base/bytes.h"

namespace flamekit::parquet {
namespace {

constexpr size_t kMiniblockValues = 32;
constexpr size_t kMiniblocks = 4;
constexpr size_t kBlockValues = kMiniblockValues * kMiniblocks;

size_t groups_of(size_t group_size, size_t count) { return (count + group_size - 1) / group_size; }

size_t bytes_for(uint64_t number) {
  return groups_of(8, static_cast<size_t>(std::bit_width(number)));
}

// The low `width` bytes of each number, and then zeros up to `count` numbers.
template <class Number>
void append_packed(std::string& out, std::span<const Number> numbers, size_t width, size_t count) {
  out.resize(out.size() + width * count);
  char* next = out.data() + out.size() - width * count;
  for (const Number number : numbers) {
    for (size_t byte = 0; byte < width; ++byte) *next++ = static_cast<char>(number >> 8 * byte);
  }
}

// `values` start with the one before the block. Differences wrap around, as the format expects.
void append_delta_block(std::string& out, std::span<const int64_t> values) {
  std::array<uint64_t, kBlockValues> deltas{};
  const size_t count = values.size() - 1;
  int64_t least = INT64_MAX;
  for (size_t i = 0; i < count; ++i) {
    deltas[i] = static_cast<uint64_t>(values[i + 1]) - static_cast<uint64_t>(values[i]);
    least = std::min(least, static_cast<int64_t>(deltas[i]));
  }
  for (size_t i = 0; i < count; ++i) deltas[i] -= static_cast<uint64_t>(least);

  append_zigzag(out, least);
  const size_t widths_at = out.size();
  out.append(kMiniblocks, '\0');
  for (size_t i = 0; i < kMiniblocks; ++i) {
    const std::span<const uint64_t> miniblock(&deltas[i * kMiniblockValues], kMiniblockValues);
    const size_t width = bytes_for(std::ranges::max(miniblock));
    out[widths_at + i] = static_cast<char>(8 * width);
    append_packed(out, miniblock, width, kMiniblockValues);
  }
}

}  // namespace

void append_varint(std::string& out, uint64_t number) {
  protozero::add_varint_to_buffer(&out, number);
}

void append_zigzag(std::string& out, int64_t number) {
  append_varint(out, protozero::encode_zigzag64(number));
}

void Levels::end_run() {
  if (run_size_ == 0) return;
  append_varint(runs_, run_size_ << 1);
  runs_ += static_cast<char>(level_);
  run_size_ = 0;
}

void Levels::move_to(std::string& out) {
  end_run();
  append_little_endian(out, static_cast<uint32_t>(runs_.size()));
  out += runs_;
  runs_.clear();
}

void append_booleans(std::string& out, const std::vector<bool>& values) {
  for (size_t i = 0; i < values.size(); ++i) {
    if (i % 8 == 0) out += '\0';
    if (values[i]) out.back() = static_cast<char>(out.back() | 1 << i % 8);
  }
}

// One run is enough: of a single value, or else of all values packed. zstd finds the repeats.
void append_indices(std::string& out, std::span<const uint32_t> indices) {
  const size_t width = indices.empty() ? 1 : bytes_for(std::ranges::max(indices) | 1U);
  out += static_cast<char>(8 * width);
  if (indices.empty()) return;
  if (std::ranges::adjacent_find(indices, std::not_equal_to()) == indices.end()) {
    append_varint(out, indices.size() << 1);
    return append_packed(out, indices.first(1), width, 1);
  }
  const size_t groups = groups_of(8, indices.size());
  append_varint(out, groups << 1 | 1);
  append_packed(out, indices, width, 8 * groups);
}

void append_deltas(std::string& out, std::span<const int64_t> values) {
  append_varint(out, kBlockValues);
  append_varint(out, kMiniblocks);
  append_varint(out, values.size());
  append_zigzag(out, values.empty() ? 0 : values.front());
  for (size_t at = 0; at + 1 < values.size(); at += kBlockValues) {
    append_delta_block(out, values.subspan(at, std::min(kBlockValues + 1, values.size() - at)));
  }
}

}  // namespace flamekit::parquet
